#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/belief/frame.h"

namespace bearings {

/// Tells frames that come late or twice from a robot whose counter or clock has started again. Each camera
/// has its own latency, and odometry less than any, so times are compared only within one source.
class FrameOrder {
 public:
  enum class Verdict { kNext, kStale, kRestarted };

  FrameOrder() { times_s_.fill(kNever); }

  Verdict Admit(const Frame& frame) {
    constexpr int kStaleBeforeRestart = 3;
    const int source = frame.image ? std::clamp(frame.camera, 0, kMaxCameras - 1) : kMaxCameras;
    const bool earlier = frame.time_s && *frame.time_s < times_s_[source];
    const bool stale = earlier || (frame.sequence != 0 && frame.sequence <= sequence_);
    if (stale && stale_run_ < kStaleBeforeRestart) {
      ++stale_run_;
      return Verdict::kStale;
    }
    // A counter that is stuck on one number says nothing, and must not stop the stream.
    const bool stuck = stale && !earlier && frame.sequence == sequence_;
    if (!stuck) stale_run_ = 0;
    if (earlier) times_s_.fill(kNever);
    const double latest_s = std::ranges::max(times_s_);
    elapsed_s_ = frame.time_s && latest_s > kNever ? std::max(0.0, *frame.time_s - latest_s) : 0;
    sequence_ = frame.sequence;
    times_s_[source] = frame.time_s.value_or(kNever);
    return stale && !stuck ? Verdict::kRestarted : Verdict::kNext;
  }

  /// Accepts any next sequence number.
  void ForgetSequence() { sequence_ = 0; }

  /// How far the last frame admitted moved the time on; 0 if that is not known.
  double elapsed_s() const { return elapsed_s_; }

  bool IsValid() const {
    return std::ranges::all_of(times_s_, [](double time_s) { return std::abs(time_s) <= -kNever; }) &&
           std::isfinite(elapsed_s_) && stale_run_ >= 0;
  }

 private:
  static constexpr double kNever = -1e18;

  uint64_t sequence_ = 0;
  std::array<double, kMaxCameras + 1> times_s_{};  ///< The last of each camera, then of odometry alone.
  double elapsed_s_ = 0;
  int64_t stale_run_ = 0;
};

}  // namespace bearings
