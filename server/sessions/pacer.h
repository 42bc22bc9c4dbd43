#pragma once

#include <algorithm>

#include "server/clock.h"

namespace bearings::server {

/// Decides when a thread gathers frames into rounds, instead of waking for each one.
///
/// A round spreads the cost of waking, and of cold caches, over its frames, and delays each by up to its
/// period. That pays only for a fleet: a few robots, or a replay that waits for each answer however fast it
/// goes, are answered at once. It has no clock, and one thread uses it.
class Pacer {
 public:
  static constexpr auto kPeriod = std::chrono::milliseconds(3);

  /// `since_last` is the time since the same robot's last frame.
  void NoteFrame(Clock::duration since_last) { frames_ += since_last >= kCameraInterval; }

  /// Looks back over the time since the last call.
  void Review(Time now) {
    gathering_ = frames_ * kPeriod >= kLeastFrames * (now - reviewed_);
    frames_ = 0;
    reviewed_ = now;
  }

  bool gathering() const { return gathering_; }

  /// When the next round starts. All threads keep the same beat, or one would wake for another's frames.
  Time NextRound(Time now) {
    const Time next = std::max(now, round_ - round_.time_since_epoch() % kPeriod + kPeriod);
    return round_ = next;
  }

 private:
  /// A sender that is any faster is taken to be waiting for its answers.
  static constexpr auto kCameraInterval = std::chrono::milliseconds(15);
  /// In a round. With fewer, the round's own wake-ups cost more than it saves.
  static constexpr int kLeastFrames = 3;

  int frames_ = 0;
  bool gathering_ = false;
  Time reviewed_, round_;
};

}  // namespace bearings::server
