#include "client/robot.h"

#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>

#include "bearings/v1/localization.pb.h"
#include "client/link.h"
#include "client/outbox.h"
#include "client/pose_keeper.h"
#include "client/requests.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::client {
namespace {

using Seconds = std::chrono::duration<double>;

/// The longest pause is short for a link that is down, and longer for a server that has said no.
constexpr Seconds kFirstPause{0.05}, kLongestPause{1}, kLongestPauseAfterRefusal{5};
constexpr Seconds kTimeToSayGoodbye{0.3};

}  // namespace

/// One thread connects and reads. While a session is open, a second one encodes and writes.
class Robot::Impl {
 public:
  explicit Impl(RobotOptions given) : options(std::move(given)) {
    WriteOpenSession(options, &open_);
    reader_ = std::jthread([this] { KeepConnecting(); });
  }

  ~Impl() {
    std::unique_lock lock(mutex);
    closing_ = true;
    changed.notify_all();
    changed.wait_for(lock, kTimeToSayGoodbye, [this] { return !session_open_; });
    if (stream_) stream_->Cancel();
  }

  void Add(const auto& command) {
    const std::lock_guard lock(mutex);
    outbox.Add(command);
    if constexpr (std::is_same_v<decltype(command), const Restart&>) {
      latest.reset();
      pose.Forget();
    }
    changed.notify_all();
  }

  const RobotOptions options;
  std::mutex mutex;  ///< For all below.
  std::condition_variable changed;
  Outbox outbox;
  std::optional<Reply> latest;
  PoseKeeper pose;
  absl::Status status = absl::UnavailableError("not connected yet");

 private:
  void KeepConnecting() {
    std::minstd_rand random(std::random_device{}());
    Seconds pause = kFirstPause;
    for (size_t attempt = random();; ++attempt) {
      const absl::Status end = Converse(options.servers[attempt % options.servers.size()]);
      std::unique_lock lock(mutex);
      if (std::exchange(session_open_, false)) pause = kFirstPause;
      stream_.reset();
      outbox.LinkLost();
      status = end;
      changed.notify_all();
      // At random within the pause, so that a fleet does not come back all at once.
      const Seconds wait = pause * std::uniform_real_distribution(0.5, 1.0)(random);
      if (changed.wait_for(lock, wait, [this] { return closing_; })) return;
      pause = std::min(2 * pause, absl::IsUnavailable(end) ? kLongestPause : kLongestPauseAfterRefusal);
    }
  }

  /// Returns why the stream ended.
  absl::Status Converse(const std::string& server) {
    ASSIGN_OR_RETURN(Link link, Link::Create(server, options.credentials));
    const auto stream = std::make_shared<Stream>(std::move(link));
    {
      const std::lock_guard lock(mutex);
      if (closing_) return absl::CancelledError();
      stream_ = stream;
    }
    v1::SessionOpened opened;
    RETURN_IF_ERROR(stream->Open(open_, &opened));
    {
      const std::lock_guard lock(mutex);
      if (!opened.resumed() && !open_.resume_token().empty()) server_jumps_.reset();
      session_open_ = writing_ = true;
      status = absl::OkStatus();
    }
    PrepareToResume(opened, &open_);

    const std::jthread writer([&] { KeepWriting(*stream, opened); });
    absl::Status end;
    for (v1::LocalizeResponse response; (end = stream->Read(&response)).ok();) Receive(response);
    const std::lock_guard lock(mutex);
    writing_ = false;
    changed.notify_all();
    return end;
  }

  void KeepWriting(Stream& stream, const v1::SessionOpened& opened) {
    v1::LocalizeRequest request;
    do {
      request.Clear();
      std::unique_lock lock(mutex);
      changed.wait(lock, [this] { return !writing_ || closing_ || outbox.HasNext(); });
      if (!writing_) return;
      if (closing_) {
        request.mutable_end();
      } else {
        Outgoing next = outbox.TakeNext();
        const auto* turn = std::get_if<TurnOptions>(&next);
        if (!std::holds_alternative<OutgoingFrame>(next))
          turn_sent_ = turn ? std::optional(*turn) : std::nullopt;
        lock.unlock();
        WriteRequest(std::move(next), opened, options.jpeg_quality, &request);
      }
    } while (stream.Write(request) && !request.has_end());
  }

  void Receive(const v1::LocalizeResponse& response) {
    std::unique_lock lock(mutex);
    changed.notify_all();
    if (response.has_result()) {
      outbox.CommandAnswered();
      const std::string& error = response.result().error();
      status = error.empty() ? absl::OkStatus() : absl::InvalidArgumentError(error);
      if (status.ok() && turn_sent_) ToProto(*turn_sent_, open_.mutable_setup()->mutable_turn());
      return;
    }
    std::optional<Reply> reply = outbox.Answered(response.answer().sequence());
    if (!reply) return;
    ReadAnswer(response.answer(), *reply);
    // The count goes on rising when a session could not be resumed, since the pose may then differ.
    jumps_ += std::exchange(server_jumps_, reply->answer.jumps) != reply->answer.jumps;
    reply->answer.jumps = jumps_;
    latest = reply;
    pose.Take(*reply);
    lock.unlock();
    if (options.on_reply) options.on_reply(*reply);
  }

  v1::OpenSession open_;  ///< The reader's alone.
  std::shared_ptr<Stream> stream_;
  bool session_open_ = false, writing_ = false, closing_ = false;
  std::optional<TurnOptions> turn_sent_;  ///< If that is the command in flight.
  std::optional<uint32_t> server_jumps_ = 0;
  uint32_t jumps_ = 0;
  std::jthread reader_;
};

absl::StatusOr<std::unique_ptr<Robot>> Robot::Create(RobotOptions options) {
  if (options.servers.empty()) return Invalid("RobotOptions::servers is empty");
  if (options.model.empty()) return Invalid("RobotOptions::model is empty");
  if (options.camera_as_in_survey && !options.cameras.empty()) {
    return Invalid("give RobotOptions::cameras or camera_as_in_survey, not both");
  }
  if (options.jpeg_quality < 0 || options.jpeg_quality > 100) {
    return Invalid("RobotOptions::jpeg_quality is %d, outside 0..100", options.jpeg_quality);
  }
  return std::unique_ptr<Robot>(new Robot(std::make_unique<Impl>(std::move(options))));
}

Robot::Robot(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Robot::~Robot() = default;

uint64_t Robot::Send(const Capture& capture) {
  OutgoingFrame frame(capture);
  const std::lock_guard lock(impl_->mutex);
  impl_->changed.notify_all();
  impl_->pose.Note(capture.time_s, capture.odometry);
  return impl_->outbox.Add(std::move(frame));
}

std::optional<Reply> Robot::Latest() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->latest;
}

absl::StatusOr<Reply> Robot::WaitFor(uint64_t sequence, std::chrono::milliseconds timeout) const {
  std::unique_lock lock(impl_->mutex);
  const auto answered = [&] { return impl_->latest && impl_->latest->sequence >= sequence; };
  if (impl_->changed.wait_for(lock, timeout, answered)) return *impl_->latest;
  return impl_->status.ok() ? absl::DeadlineExceededError("no answer has come in time") : impl_->status;
}

std::optional<CurrentPose> Robot::PoseAt(double now_s, const std::optional<Odometry>& odometry) const {
  const std::lock_guard lock(impl_->mutex);
  const RobotOptions& options = impl_->options;
  return impl_->pose.At(now_s, odometry, options.odometry_noise, options.max_answer_age_s);
}

void Robot::Reset() { impl_->Add(Restart{}); }

void Robot::SetPose(const Prior& prior) { impl_->Add(Restart{prior}); }

void Robot::SetTurnOptions(const TurnOptions& turn) { impl_->Add(turn); }

absl::Status Robot::status() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->status;
}

}  // namespace bearings::client
