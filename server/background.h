#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "server/clock.h"

// Threads for the work that may block, which the frame path must never wait for.
namespace bearings::server {

/// Calls `task` on a thread of its own, with a pause before each call, until it is destroyed.
class Periodic {
 public:
  Periodic(Clock::duration pause, std::function<void()> task);

 private:
  std::jthread thread_;
};

/// Runs tasks in the order given. Destroying it waits for all of them. Any thread may post.
class TaskQueue {
 public:
  TaskQueue(int threads, size_t capacity);

  /// False if `capacity` tasks are already waiting.
  bool Post(std::function<void()> task);

 private:
  void Work(const std::stop_token& stop);

  const size_t capacity_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace bearings::server
