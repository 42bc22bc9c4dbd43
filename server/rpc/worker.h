#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/backend.h"
#include "server/background.h"
#include "server/sessions/pacer.h"
#include "server/sessions/scheduler.h"

struct gpr_timespec;

namespace google::protobuf {
class Arena;
}

namespace grpc {
class ServerCompletionQueue;
}

namespace bearings::server {

class RobotService;  // The generated LocalizationService; see robot_service.h.

/// What a completion queue's tags point to: the thing to do when an operation has finished.
using Completion = std::function<void(bool ok)>;

/// One call of a robot. It belongs to one worker, whose thread alone touches it.
class Call : public Scheduler::Job {
 public:
  virtual ~Call() = default;
  /// Once after each Run, when the calls that had their turns with it have run too. Answers that leave
  /// together cost the kernel, and a proxy on the same machine, far fewer wake-ups.
  virtual void Send() {}
  /// A few times a second. It is how a call learns of what other threads have done, with no hand-off.
  virtual void Check(Time /*now*/) {}
};

/// One core's thread. It reads a frame, answers it and writes the answer without passing it to another.
class Worker {
 public:
  Worker(Backend& backend, RobotService& service, std::unique_ptr<grpc::ServerCompletionQueue> queue,
         TaskQueue& openers);
  /// Returns once the gRPC server has been shut down and every call has ended.
  ~Worker();

  /// After the gRPC server has started.
  void Start();

  // For its calls.
  Backend& backend;
  RobotService& service;
  TaskQueue& openers;
  Scheduler scheduler;
  Pacer pacer;
  int waiting_single_images = 0;
  grpc::ServerCompletionQueue* queue() { return queue_.get(); }
  /// For messages that live from a call's Run to its Send.
  google::protobuf::Arena* arena() { return arena_.get(); }
  void Adopt(std::unique_ptr<Call> call);
  /// Destroys a call that has no operation outstanding and is not in the scheduler.
  void Retire(Call* call);

 private:
  void Run();
  bool TakeEvent(gpr_timespec deadline);
  void TakeEvents(Time until);
  void GatherEvents();
  void RunJobs();

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unordered_map<Call*, std::unique_ptr<Call>> calls_;
  std::vector<Call*> ran_, retired_;
  std::vector<char> arena_block_;
  const std::unique_ptr<google::protobuf::Arena> arena_;
  std::thread thread_;
};

/// Each waits for one new call of its kind, and then calls itself again.
void AwaitStream(Worker& worker);
void AwaitSingleImage(Worker& worker);

}  // namespace bearings::server
