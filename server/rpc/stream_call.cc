#include <grpcpp/alarm.h>

#include "core/formats/status.h"
#include "server/rpc/conversation.h"
#include "server/rpc/edge.h"
#include "server/rpc/robot_service.h"
#include "server/rpc/worker.h"
#include "server/sessions/inbox.h"
#include "server/telemetry/metrics.h"

namespace bearings::server {
namespace {

constexpr auto kTimeToOpen = std::chrono::seconds(10);
/// For a robot that does not read, whose stream cannot be ended politely.
constexpr auto kTimeToEnd = std::chrono::seconds(1);
constexpr int kOdometryOnly = -1, kUnknownCamera = -2;

/// One Localize stream. gRPC allows one read and one write in flight, and one Finish with no write
/// outstanding: every event updates the flags below, and Advance starts whatever they then allow.
class StreamCall final : public Call {
 public:
  explicit StreamCall(Worker& worker) : worker_(worker), rate_(worker.backend.limits.frames_per_s) {
    worker.service.RequestLocalize(&context_, &stream_, worker.queue(), worker.queue(), &on_accepted_);
  }

  void Run() override {
    if (outcome_) return;
    if (const absl::Status trouble = Trouble(); trouble.ok()) {
      Respond();
    } else {
      End(trouble);
    }
  }

  void Send() override {
    scheduled_ = false;
    if (const v1::LocalizeResponse* response = std::exchange(response_, nullptr)) {
      Write(*response);
      if (response->has_answer()) {
        worker_.backend.metrics.Observe(Stage::kReply, ToSeconds(Clock::now() - responded_at_));
      }
    }
    Advance();
  }

  void Check(Time now) override {
    if (!accepted_ || finished_) return;
    if (outcome_) {
      if (now > deadline_) context_.TryCancel();
    } else if (const absl::Status trouble = Trouble(); !trouble.ok()) {
      End(trouble);
      Advance();
    } else if (!conversation_ && !opening_ && now > deadline_) {
      End(absl::DeadlineExceededError("no session was opened within 10 s"));
      Advance();
    }
  }

 private:
  struct Waiting {
    v1::LocalizeRequest request;
    Time arrival;
    ByteBudget::Share share;
  };

  void OnAccepted(bool ok) {
    if (!ok) return worker_.Retire(this);
    AwaitStream(worker_);
    accepted_ = true;
    deadline_ = Clock::now() + kTimeToOpen;
    access_generation_ = worker_.backend.gatekeeper.generation();
    if (absl::StatusOr<Caller> caller = Admit(worker_.backend, context_, Role::kRobot); caller.ok()) {
      caller_ = *std::move(caller);
    } else {
      End(caller.status());
    }
    Advance();
  }

  void OnRead(bool ok) {
    reading_ = false;
    if (!ok || outcome_) {
      input_closed_ = true;
    } else if (conversation_) {
      Enqueue();
    } else if (!request_.has_open()) {
      End(Invalid("the first request of a stream must be `open`"));
    } else {
      opening_ = worker_.openers.Post([this] { OpenOnAnotherThread(); });
      if (!opening_) End(absl::ResourceExhaustedError("too many sessions are waiting to open"));
    }
    Advance();
  }

  /// The worker leaves `request_`, `caller_` and `opened_` alone until the alarm rings.
  void OpenOnAnotherThread() {
    opened_ = std::make_unique<Opened>();
    opened_->conversation = Conversation::Open(worker_.backend, caller_.identity, request_.open(),
                                               opened_->response.mutable_opened());
    alarm_.Set(worker_.queue(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &on_opened_);
  }

  void OnOpened() {
    opening_ = false;
    const std::unique_ptr<Opened> opened = std::move(opened_);
    if (!opened->conversation.ok()) End(opened->conversation.status());
    if (!outcome_) {
      conversation_ = *std::move(opened->conversation);
      answer_every_frame_ = request_.open().answer_every_frame();
      cameras_ = opened->response.opened().cameras_size();
      Write(opened->response);
    }
    Advance();
  }

  void OnWritten(bool ok) {
    writing_ = false;
    if (!ok) End(absl::UnavailableError("the link is down"));
    Advance();
  }

  void Enqueue() {
    absl::StatusOr<ByteBudget::Share> share = worker_.backend.waiting.Take(request_.ByteSizeLong());
    if (!share.ok()) {
      v1::LocalizeRequest().Swap(&request_);
      return End(share.status());
    }
    std::optional<int> source;
    if (request_.has_frame() && !answer_every_frame_) {
      const int camera = request_.frame().camera();
      source = camera >= 0 && camera < cameras_ ? camera : kUnknownCamera;
      if (!request_.frame().has_image()) source = kOdometryOnly;
    }
    const Time now = Clock::now();
    worker_.pacer.NoteFrame(now - std::exchange(last_arrival_, now));
    if (inbox_.Push({std::move(request_), now, *std::move(share)}, source)) {
      ++dropped_;
      worker_.backend.metrics.CountDroppedFrame();
    }
  }

  void Respond() {
    const Waiting waiting = inbox_.Pop();
    const Time start = Clock::now();
    response_ = google::protobuf::Arena::CreateMessage<v1::LocalizeResponse>(worker_.arena());
    const bool is_frame = waiting.request.has_frame();
    conversation_->Handle(waiting.request, is_frame ? std::exchange(dropped_, 0) : 0, start, response_);
    responded_at_ = Clock::now();
    if (is_frame) worker_.backend.metrics.Observe(Stage::kWait, ToSeconds(start - waiting.arrival));
    if (conversation_->ended()) End(absl::OkStatus());
  }

  /// gRPC serializes the message before it returns.
  void Write(const v1::LocalizeResponse& response) {
    writing_ = true;
    stream_.Write(response, &on_written_);
  }

  /// Why the stream may not go on, if it may not.
  absl::Status Trouble() {
    const Backend& backend = worker_.backend;
    if (backend.phase == Phase::kStopping) return ServerIsStopping();
    if (conversation_ && conversation_->session().shut_out()) {
      return absl::AbortedError("the session has been resumed on another stream");
    }
    const uint64_t generation = backend.gatekeeper.generation();
    if (std::exchange(access_generation_, generation) == generation) return absl::OkStatus();
    return backend.gatekeeper.Admit(caller_.proof, Role::kRobot).status();
  }

  void End(const absl::Status& status) {
    if (outcome_) return;
    outcome_ = status;
    deadline_ = Clock::now() + kTimeToEnd;
    conversation_.reset();
  }

  void Advance() {
    if (opening_) return;
    if (input_closed_ && inbox_.empty()) End(absl::OkStatus());
    if (outcome_) {
      if (!writing_ && !std::exchange(finishing_, true)) {
        stream_.Finish(Conclude(worker_.backend, context_, *outcome_), &on_finished_);
      }
      if (finished_ && !reading_ && !scheduled_) worker_.Retire(this);
      return;
    }
    const bool has_room = answer_every_frame_ ? inbox_.empty() : !inbox_.full();
    if (has_room && !input_closed_ && !std::exchange(reading_, true)) stream_.Read(&request_, &on_read_);
    // A robot that does not read gets no turn, and so has only its newest frames waiting when it does.
    if (!inbox_.empty() && !writing_ && !std::exchange(scheduled_, true)) Schedule();
  }

  void Schedule() {
    const bool cheap = conversation_->session().tracking() && !inbox_.front().request.has_get_table();
    const Lane lane = cheap ? Lane::kTracked : Lane::kLost;
    const Time now = Clock::now();
    if (const Time due = rate_.Take(now); due > now) {
      worker_.scheduler.AddLater(this, lane, due);
    } else {
      worker_.scheduler.Add(this, lane);
    }
  }

  struct Opened {
    absl::StatusOr<std::unique_ptr<Conversation>> conversation;
    v1::LocalizeResponse response;
  };

  Worker& worker_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<v1::LocalizeResponse, v1::LocalizeRequest> stream_{&context_};
  grpc::Alarm alarm_;
  Completion on_accepted_ = [this](bool ok) { OnAccepted(ok); };
  Completion on_read_ = [this](bool ok) { OnRead(ok); };
  Completion on_opened_ = [this](bool /*ok*/) { OnOpened(); };
  Completion on_written_ = [this](bool ok) { OnWritten(ok); };
  Completion on_finished_ = [this](bool /*ok*/) {
    finished_ = true;
    Advance();
  };

  Caller caller_;
  uint64_t access_generation_ = 0;
  v1::LocalizeRequest request_;
  std::unique_ptr<Opened> opened_;
  std::unique_ptr<Conversation> conversation_;
  Inbox<Waiting> inbox_;
  v1::LocalizeResponse* response_ = nullptr;  ///< From Run to Send, in the worker's arena.
  Time last_arrival_, responded_at_;
  RateLimit rate_;
  int dropped_ = 0, cameras_ = 0;
  bool answer_every_frame_ = false;

  bool accepted_ = false, reading_ = false, opening_ = false, scheduled_ = false, writing_ = false;
  bool input_closed_ = false, finishing_ = false, finished_ = false;
  std::optional<absl::Status> outcome_;  ///< Set once the stream is to end.
  Time deadline_;                        ///< To open a session, and later to end.
};

}  // namespace

void AwaitStream(Worker& worker) { worker.Adopt(std::make_unique<StreamCall>(worker)); }

}  // namespace bearings::server
