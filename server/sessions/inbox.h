#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace bearings::server {

/// One robot's requests that wait for their turn, in order. A request from some source, such as a camera,
/// pushes out the one that waits from the same source: a robot is better served by its newest frame.
template <typename Request>
class Inbox {
 public:
  /// Room for a frame from each of eight cameras, odometry, and a few commands.
  static constexpr size_t kCapacity = 12;

  /// A request with no source is never dropped. Returns whether an older one was.
  bool Push(Request request, std::optional<int> source) {
    const bool dropped =
        source && std::erase_if(waiting_, [&](const Entry& e) { return e.source == source; });
    waiting_.push_back({std::move(request), source});
    return dropped;
  }

  Request Pop() {
    Request request = std::move(waiting_.front().request);
    waiting_.erase(waiting_.begin());
    return request;
  }

  const Request& front() const { return waiting_.front().request; }
  bool empty() const { return waiting_.empty(); }
  /// The caller stops reading while it is full.
  bool full() const { return waiting_.size() >= kCapacity; }

 private:
  struct Entry {
    Request request;
    std::optional<int> source;
  };

  std::vector<Entry> waiting_;
};

}  // namespace bearings::server
