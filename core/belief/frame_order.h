#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace bearings {

/// Tells frames that come late or twice from a robot whose counter or clock has started again.
class FrameOrder {
 public:
  enum class Verdict { kNext, kStale, kRestarted };

  Verdict Admit(uint64_t sequence, std::optional<double> time_s) {
    constexpr int kStaleBeforeRestart = 3;
    const bool stale = (sequence != 0 && sequence <= sequence_) || (time_s && timed_ && *time_s < time_s_);
    stale_run_ = stale ? stale_run_ + 1 : 0;
    if (stale && stale_run_ <= kStaleBeforeRestart) return Verdict::kStale;
    elapsed_s_ = !stale && time_s && timed_ ? *time_s - time_s_ : -1;
    // A counter that is stuck on one number says nothing, and must not stop the stream.
    const bool stuck = sequence == sequence_ && !(time_s && timed_ && *time_s < time_s_);
    if (!stuck) stale_run_ = 0;
    if (stale_run_ > kStaleBeforeRestart) stale_run_ = kStaleBeforeRestart;
    sequence_ = sequence;
    time_s_ = time_s.value_or(0);
    timed_ = time_s.has_value();
    return stale && !stuck ? Verdict::kRestarted : Verdict::kNext;
  }

  /// Accepts any next sequence number.
  void ForgetSequence() { sequence_ = 0; }

  /// The time between the last two frames admitted, if both had one.
  std::optional<double> elapsed_s() const {
    return elapsed_s_ >= 0 ? std::optional(elapsed_s_) : std::nullopt;
  }

  bool IsValid() const {
    return std::isfinite(time_s_) && std::isfinite(elapsed_s_) && stale_run_ >= 0 && stale_run_ < 100;
  }

 private:
  uint64_t sequence_ = 0;
  double time_s_ = 0, elapsed_s_ = -1;
  int32_t timed_ = 0, stale_run_ = 0;
};

}  // namespace bearings
