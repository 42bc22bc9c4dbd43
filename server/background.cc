#include "server/background.h"

namespace bearings::server {

Periodic::Periodic(Clock::duration pause, std::function<void()> task)
    : thread_([pause, task = std::move(task)](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        std::unique_lock lock(mutex);
        while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) task();
      }) {}

TaskQueue::TaskQueue(int threads, size_t capacity) : capacity_(capacity) {
  for (int i = 0; i < threads; ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
}

bool TaskQueue::Post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (tasks_.size() >= capacity_) return false;
  tasks_.push_back(std::move(task));
  posted_.notify_one();
  return true;
}

void TaskQueue::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace bearings::server
