#pragma once

#include <cstdint>
#include <optional>

#include "core/belief/answer.h"
#include "core/belief/estimate.h"

namespace bearings {

/// Decides when a pose is claimed. It takes more to make a claim than to keep one, so the state does not
/// flicker; a pose that jumps has to earn its claim anew.
class Claim {
 public:
  /// Carries the last claim along with the robot. `step` is nothing if the motion was not measured.
  void Advance(const std::optional<Pose2>& step, double elapsed_s);

  /// Claims nothing until a frame has supported the pose.
  void RequireConfirmation() { unconfirmed_ = 1; }

  /// Forgets everything but the count of jumps.
  void Reset();

  /// What the belief has just taken in: no usable image, an image with nothing before or beside it (no
  /// time and no odometry), or one of a stream.
  enum class Look { kNone, kLone, kStreamed };

  void Decide(const std::optional<Mode>& mode, Look look, double required_confidence, double tolerance);

  /// Fills in the state, the reason and what is counted since the last fix.
  void Report(const std::optional<Mode>& mode, Answer& answer) const;

  bool localized() const { return stage_ == kClaimed && !unconfirmed_; }
  /// Whether it is localized, or was and has only lacked fixes since.
  bool established() const { return stage_ != kLost; }
  uint32_t jumps() const { return jumps_; }

  bool IsValid() const;

 private:
  enum Stage : int32_t { kLost, kClaimed, kCoasting };

  Pose2 expected_;  ///< The last claimed pose, carried forward.
  double seconds_since_fix_ = 0, distance_since_fix_ = 0;
  double unmeasured_steps_ = 0;  ///< Since `expected_` was set.
  Stage stage_ = kLost;
  uint32_t jumps_ = 0;
  uint16_t unconfirmed_ = 0, ever_claimed_ = 0, ever_looked_ = 0, just_fixed_ = 0;
};

}  // namespace bearings
