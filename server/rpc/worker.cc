#include "server/rpc/worker.h"

#include <google/protobuf/arena.h>
#include <grpcpp/completion_queue.h>

namespace bearings::server {
namespace {

constexpr auto kCheckInterval = std::chrono::milliseconds(200);
/// How long frames are answered before the network gets a look in.
constexpr auto kSlice = std::chrono::milliseconds(4);
/// So that a flood of frames cannot keep the worker from answering any.
constexpr int kEventsPerRound = 256;
/// Calls of each kind that can be accepted at once, when a fleet connects together.
constexpr int kAcceptors = 4;
/// Enough to read what has come since the last round. gRPC rounds it up to its next millisecond.
constexpr auto kListening = std::chrono::microseconds(400);
/// Holds a slice's answers, so that building them allocates next to nothing.
constexpr size_t kArenaBytes = 64 << 10;

gpr_timespec Deadline(Time until) {
  const Time now = Clock::now();
  if (until <= now) return gpr_inf_past(GPR_CLOCK_MONOTONIC);
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(std::chrono::nanoseconds(until - now).count(), GPR_TIMESPAN));
}

}  // namespace

Worker::Worker(Backend& backend, RobotService& service, std::unique_ptr<grpc::ServerCompletionQueue> queue,
               TaskQueue& openers)
    : backend(backend),
      service(service),
      openers(openers),
      queue_(std::move(queue)),
      arena_block_(kArenaBytes),
      arena_(std::make_unique<google::protobuf::Arena>(arena_block_.data(), arena_block_.size())) {}

Worker::~Worker() {
  if (thread_.joinable()) thread_.join();
  queue_->Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_->Next(&tag, &ok);) {
  }
}

void Worker::Start() {
  for (int i = 0; i < kAcceptors; ++i) {
    AwaitStream(*this);
    AwaitSingleImage(*this);
  }
  thread_ = std::thread([this] { Run(); });
}

void Worker::Adopt(std::unique_ptr<Call> call) {
  Call* const key = call.get();
  calls_.emplace(key, std::move(call));
}

void Worker::Retire(Call* call) { retired_.push_back(call); }

void Worker::Run() {
  Time next_check = Clock::now();
  while (!calls_.empty()) {  // Those that wait to be accepted count, until the server shuts down.
    if (pacer.gathering() && scheduler.NextDue() > Clock::now()) {
      GatherEvents();
    } else {
      TakeEvents(next_check);
    }
    RunJobs();
    for (Call* call : std::exchange(retired_, {})) calls_.erase(call);
    const Time now = Clock::now();
    if (now >= next_check) {
      next_check = now + kCheckInterval;
      pacer.Review(now, static_cast<int>(calls_.size()));
      for (const auto& [key, call] : calls_) call->Check(now);
    }
  }
}

bool Worker::TakeEvent(gpr_timespec deadline) {
  void* tag = nullptr;
  bool ok = false;
  if (queue_->AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
  (*static_cast<Completion*>(tag))(ok);
  return true;
}

void Worker::GatherEvents() {
  std::this_thread::sleep_until(pacer.NextRound(Clock::now()));
  // A poll that may not wait reads one socket, and finds no event if that held only a ping or a window
  // update. Only a poll that waits is sure to leave no frame behind for the length of the next sleep.
  const gpr_timespec deadline = Deadline(Clock::now() + kListening);
  for (int events = 0; events < kEventsPerRound && TakeEvent(deadline);) ++events;
}

void Worker::TakeEvents(Time until) {
  // After each event, gRPC's next poll returns without looking, so one miss does not mean "no more".
  for (int events = 0, misses = 0; events < kEventsPerRound && misses < 2;) {
    if (scheduler.tracked_waiting() >= pacer.most_waiting()) return;
    // Once there is work, it takes only what has already arrived.
    const Time deadline = retired_.empty() ? std::min(until, scheduler.NextDue()) : Time::min();
    if (TakeEvent(Deadline(deadline))) {
      ++events;
      misses = 0;
    } else {
      ++misses;
    }
  }
}

void Worker::RunJobs() {
  const Time start = Clock::now();
  for (Time now = start; now < start + kSlice;) {
    const std::optional<Scheduler::Turn> turn = scheduler.Next(now);
    if (!turn) break;
    turn->job->Run();
    ran_.push_back(static_cast<Call*>(turn->job));
    const Time before = std::exchange(now, Clock::now());
    scheduler.Charge(turn->lane, now - before);
  }
  for (Call* call : ran_) call->Send();
  pacer.NoteTurns(static_cast<int>(ran_.size()));
  ran_.clear();
  arena_->Reset();
}

}  // namespace bearings::server
