#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/clock.h"

namespace bearings::server {

/// Pieces of one file, to be written one after the other.
using RecordedBytes = std::vector<std::shared_ptr<const std::string>>;

/// One session's last minute. It keeps a few segments that each start from a checkpoint of the belief,
/// so that what is left when the oldest goes can still be replayed exactly. Any thread may call it.
class Recorder {
 public:
  static constexpr auto kSpan = std::chrono::seconds(60);
  static constexpr size_t kMaxBytes = 32 << 20;

  /// Whether Append must be preceded by a Checkpoint.
  bool WantsCheckpoint(Time now) const;
  void Checkpoint(std::string bytes, Time now);
  void Append(std::string bytes);
  void Clear();

  /// The oldest checkpoint, and all that has been appended since. Empty if there is no checkpoint.
  RecordedBytes Contents() const;

 private:
  struct Segment {
    Time start;
    std::shared_ptr<const std::string> checkpoint;
    RecordedBytes entries;
    size_t bytes = 0;
  };

  void DropOldest();

  mutable std::mutex mutex_;
  std::deque<Segment> segments_;
  size_t bytes_ = 0;
};

}  // namespace bearings::server
