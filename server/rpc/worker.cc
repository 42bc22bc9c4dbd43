#include "server/rpc/worker.h"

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

gpr_timespec Deadline(Time until) {
  const Time now = Clock::now();
  if (until <= now) return gpr_inf_past(GPR_CLOCK_MONOTONIC);
  return gpr_time_from_nanos(std::chrono::nanoseconds(until - now).count(), GPR_TIMESPAN);
}

}  // namespace

Worker::Worker(Backend& backend, RobotService& service, std::unique_ptr<grpc::ServerCompletionQueue> queue,
               TaskQueue& openers)
    : backend(backend), service(service), openers(openers), queue_(std::move(queue)) {}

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
    TakeEvents(next_check);
    RunJobs();
    for (Call* call : std::exchange(retired_, {})) calls_.erase(call);
    const Time now = Clock::now();
    if (now >= next_check) {
      next_check = now + kCheckInterval;
      for (const auto& [key, call] : calls_) call->Check(now);
    }
  }
}

void Worker::TakeEvents(Time until) {
  // After each event, gRPC's next poll returns without looking, so one miss does not mean "no more".
  for (int events = 0, misses = 0; events < kEventsPerRound && misses < 2;) {
    // Once there is work, it takes only what has already arrived.
    const Time deadline = retired_.empty() ? std::min(until, scheduler.NextDue()) : Time::min();
    void* tag = nullptr;
    bool ok = false;
    if (queue_->AsyncNext(&tag, &ok, Deadline(deadline)) == grpc::CompletionQueue::GOT_EVENT) {
      (*static_cast<Completion*>(tag))(ok);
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
    const Time before = std::exchange(now, Clock::now());
    scheduler.Charge(turn->lane, now - before);
  }
}

}  // namespace bearings::server
