#pragma once

#include <algorithm>
#include <utility>

#include "server/clock.h"

namespace bearings::server {

/// Decides when a thread reads from the network. It has no clock, and one thread uses it.
///
/// A few robots, or a replay that waits for each answer, are read at once. A fleet is read in rounds: a round
/// spreads the cost of waking, and of cold caches, over its frames, and delays each by up to its period.
/// Under overload, frames are left in their sockets, which the kernel offers in turn. A robot's stale and
/// newest frames are then read in one go, so overload adds little to the cost of an answer.
class Pacer {
 public:
  static constexpr auto kPeriod = std::chrono::milliseconds(3);
  /// Over 50 ms of work: it is reached only beyond capacity, which then shows in the frames' wait.
  static constexpr int kUsualMostWaiting = 512;

  /// `since_last` is the time since the same robot's last frame.
  void NoteFrame(Clock::duration since_last) { frames_ += since_last >= kCameraInterval; }
  void NoteTurns(int turns) { turns_ += turns; }

  /// Looks back over the time since the last call, for a thread that now has this many `robots`.
  void Review(Time now, int robots) {
    const Clock::duration span = now - std::exchange(reviewed_, now);
    gathering_ = std::exchange(frames_, 0) * kPeriod >= kLeastFrames * span;
    const double most_unread = std::exchange(turns_, 0) * kLongestUnreadS / ToSeconds(span);
    most_waiting_ = static_cast<int>(std::max<double>(kUsualMostWaiting, robots - most_unread));
  }

  bool gathering() const { return gathering_; }
  /// Nothing is read while this many tracked robots wait for their turn.
  int most_waiting() const { return most_waiting_; }

  /// When the next round starts. All threads keep the same beat, or one would wake for another's frames.
  Time NextRound(Time now) {
    round_ = std::max(now, round_ - round_.time_since_epoch() % kPeriod + kPeriod);
    return round_;
  }

 private:
  /// A sender that is any faster is taken to be waiting for its answers.
  static constexpr auto kCameraInterval = std::chrono::milliseconds(15);
  /// In a round. With fewer, the round's own wake-ups cost more than it saves.
  static constexpr int kLeastFrames = 3;
  /// Pings wait in the sockets too, and a robot drops a link whose pings go unanswered.
  static constexpr double kLongestUnreadS = 1;

  int frames_ = 0, turns_ = 0;
  bool gathering_ = false;
  int most_waiting_ = kUsualMostWaiting;
  Time reviewed_, round_;
};

}  // namespace bearings::server
