#include "client/cli/load/fleet.h"

#include <absl/strings/str_format.h>
#include <grpcpp/channel.h>
#include <grpcpp/completion_queue.h>

#include <deque>

#include "bearings/v1/localization.grpc.pb.h"
#include "client/cli/frames.h"
#include "client/requests.h"
#include "client/terminal/progress_line.h"

namespace bearings::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Completion = std::function<void(bool ok)>;

constexpr double kRetryS = 0.25;
/// For the last answers, after the last frame was due.
constexpr double kGraceS = 5;

/// What the robots share. Times are seconds from the start of the run.
struct Run {
  const LoadOptions& options;
  const Course& course;
  Tally& tally;
  Clock::time_point start = Clock::now();
  grpc::CompletionQueue queue;
  v1::LocalizeRequest frame;  ///< Reused: gRPC serializes a message before Write returns.
  int open_streams = 0;
  bool over = false;

  double Now() const { return std::chrono::duration<double>(Clock::now() - start).count(); }
};

/// Behaves as the client library does: a few frames in flight, only the newest waiting, and a resumed
/// session after a broken stream.
class LoadRobot {
 public:
  LoadRobot(Run& run, int index, const v1::OpenSession& open)
      : run_(run), server_(index), next_step_(run.course.size() * index / run.tally.robots) {
    *open_.mutable_open() = open;
    open_.mutable_open()->set_robot_id(absl::StrFormat("%s-%d", open.robot_id(), index));
  }

  void Offer(double due) {
    ++run_.tally.offered;
    if (run_.options.reconnect_seconds > 0 && opened_ && frames_.empty() &&
        due - connected_at_ > run_.options.reconnect_seconds) {
      leaving_ = true;
      Cancel();
    }
    frames_.push_back({next_step_++, due});
    if (!context_ && due >= retry_at_) Connect();
    Advance();
  }

  /// Starts whatever the flags allow.
  void Advance() {
    if (!context_ || writing_) return;
    if (broken_) {
      if (!reading_ && !std::exchange(finishing_, true)) stream_->Finish(&end_, &on_finished_);
    } else if (opened_ && !frames_.empty() && !frames_.back().sent && in_flight_ < run_.options.in_flight) {
      frames_.back().sent = frames_.back().in_flight = true;
      ++in_flight_;
      ++run_.tally.sent;
      run_.course.WriteFrame(frames_.back().step, run_.frame.mutable_frame());
      Write(run_.frame);
    } else if (opened_ && run_.over && frames_.empty() && !std::exchange(leaving_, true)) {
      v1::LocalizeRequest goodbye;
      goodbye.mutable_end();
      Write(goodbye);
    }
  }

  void Cancel() {
    broken_ = true;
    if (context_) context_->TryCancel();
  }

  /// At the very end: what is still unanswered never will be.
  void GiveUp() {
    for (const Offered& frame : frames_) NoteLatency(frame);
    run_.tally.errors += std::exchange(frames_, {}).size();
  }

 private:
  struct Offered {
    uint64_t step;
    double due;
    bool sent = false, in_flight = false, lost = false;
  };

  void Connect() {
    absl::StatusOr<client::Link> link = run_.options.target.servers.Connect(server_++);
    if (!link.ok()) return Fail(link.status());
    link_ = *std::move(link);
    context_ = link_->NewContext();
    ++run_.open_streams;
    opened_ = broken_ = finishing_ = leaving_ = false;
    writing_ = true;
    stream_ =
        v1::LocalizationService::Stub(link_->channel()).PrepareAsyncLocalize(context_.get(), &run_.queue);
    stream_->StartCall(&on_started_);
  }

  void OnStarted(bool ok) {
    if (!ok) return OnWritten(false);
    Write(open_);
    Read();
  }

  void Write(const v1::LocalizeRequest& request) {
    writing_ = true;
    stream_->Write(request, &on_written_);
  }

  void OnWritten(bool ok) {
    writing_ = false;
    broken_ |= !ok;
    Advance();
  }

  void Read() {
    reading_ = true;
    stream_->Read(&response_, &on_read_);
  }

  void OnRead(bool ok) {
    reading_ = false;
    broken_ |= !ok;
    if (ok && response_.has_answer()) Count(response_.answer());
    if (ok && response_.has_opened()) {
      run_.tally.reconnects += !open_.open().resume_token().empty();
      client::PrepareToResume(response_.opened(), open_.mutable_open());
      opened_ = true;
      connected_at_ = run_.Now();
    }
    if (ok) Read();
    Advance();
  }

  void Count(const v1::Answer& answer) {
    Tally& tally = run_.tally;
    for (; !frames_.empty() && frames_.front().step < answer.sequence(); frames_.pop_front()) {
      const Offered& frame = frames_.front();
      NoteLatency(frame);
      in_flight_ -= frame.in_flight;
      ++(frame.step + 1 == answer.sequence() ? tally.answered : frame.lost ? tally.errors : tally.dropped);
    }
    tally.localized += answer.state() == v1::STATE_LOCALIZED;
    tally.faults += answer.has_fault();
    const std::optional<Pose2>& truth = run_.course.Row(answer.sequence() - 1).pose;
    if (truth && tally.outcomes.size() < Tally::kMaxOutcomes)
      tally.outcomes.push_back(OutcomeOf(answer, *truth));
  }

  void NoteLatency(const Offered& frame) {
    if (frame.due >= run_.options.Ramp()) run_.tally.latencies_ms.Add(1000 * (run_.Now() - frame.due));
  }

  void OnFinished() {
    --run_.open_streams;
    stream_.reset();
    context_.reset();
    opened_ = false;
    if (!leaving_) return Fail(link_->Explain(end_));
    if (!frames_.empty() && run_.Now() < run_.options.seconds + kGraceS) Connect();
  }

  void Fail(const absl::Status& status) {
    run_.tally.first_error.Update(status);
    retry_at_ = run_.Now() + kRetryS;
    in_flight_ = 0;
    for (Offered& frame : frames_) {
      frame.lost = true;
      frame.in_flight = false;
    }
  }

  Run& run_;
  size_t server_;
  uint64_t next_step_;
  v1::LocalizeRequest open_;
  std::deque<Offered> frames_;  ///< Those newer than the last answer.
  int in_flight_ = 0;
  double connected_at_ = 0, retry_at_ = 0;

  std::optional<client::Link> link_;
  std::unique_ptr<grpc::ClientContext> context_;  ///< Null between streams.
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::LocalizeRequest, v1::LocalizeResponse>> stream_;
  v1::LocalizeResponse response_;
  grpc::Status end_;
  bool opened_ = false, reading_ = false, writing_ = false, broken_ = false, finishing_ = false;
  bool leaving_ = false;  ///< It is ending the stream on purpose.
  Completion on_started_ = [this](bool ok) { OnStarted(ok); };
  Completion on_written_ = [this](bool ok) { OnWritten(ok); };
  Completion on_read_ = [this](bool ok) { OnRead(ok); };
  Completion on_finished_ = [this](bool /*ok*/) { OnFinished(); };
};

/// Handles one event, or returns false if none has come by `until`.
bool HandleEvent(Run& run, double until) {
  // Twice, because after each event gRPC's next poll returns without looking.
  for (int polls = 0; polls < 2; ++polls) {
    const double wait_s = until - run.Now();
    const gpr_timespec deadline =
        wait_s > 0 ? gpr_time_from_micros(wait_s * 1e6, GPR_TIMESPAN) : gpr_inf_past(GPR_CLOCK_MONOTONIC);
    void* tag = nullptr;
    bool ok = false;
    if (run.queue.AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) continue;
    (*static_cast<Completion*>(tag))(ok);
    return true;
  }
  return false;
}

}  // namespace

Tally RunFleet(const LoadOptions& options, int robots, const v1::OpenSession& open, const Course& course) {
  Tally tally{.robots = robots};
  Run run{options, course, tally};
  std::deque<LoadRobot> fleet;
  for (int i = 0; i < robots; ++i) fleet.emplace_back(run, i, open);
  terminal::ProgressLine progress;

  run.start = Clock::now();
  const int64_t ticks = std::llround(options.seconds * options.hz * robots);
  for (int64_t tick = 0; tick < ticks; ++tick) {
    const int robot = tick % robots;
    if (tick / robots < static_cast<int64_t>(options.Ramp() * options.hz * robot / robots)) continue;
    const double due = tick / (options.hz * robots);
    while (HandleEvent(run, due) || run.Now() < due) {
    }
    if (due >= options.Ramp()) run.tally.lags_ms.Add(1000 * (run.Now() - due));
    fleet[robot].Offer(due);
    if (robot == 0) {
      progress.Show(absl::StrFormat(
          "%.0f of %.0f s: %d robots, %d answered, %d localized, %d dropped, %d errors", due, options.seconds,
          run.open_streams, tally.answered, tally.localized, tally.dropped, tally.errors));
    }
  }

  run.over = true;
  for (LoadRobot& robot : fleet) robot.Advance();
  while (run.open_streams > 0 && HandleEvent(run, options.seconds + kGraceS)) {
  }
  for (LoadRobot& robot : fleet) robot.Cancel();
  while (run.open_streams > 0) HandleEvent(run, run.Now() + 1);
  for (LoadRobot& robot : fleet) robot.GiveUp();
  run.queue.Shutdown();
  HandleEvent(run, 0);
  return tally;
}

}  // namespace bearings::cli
