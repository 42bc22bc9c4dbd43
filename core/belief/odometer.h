#pragma once

#include <cstdint>
#include <optional>

#include "core/belief/frame.h"
#include "core/belief/options.h"

namespace bearings {

/// Turns a robot's odometry poses into steps, and refuses those that no robot could have made.
class Odometer {
 public:
  struct Step {
    Pose2 motion;  ///< In the robot's axes at the start of the step.
    Covariance noise{};
  };

  struct Reading {
    std::optional<Step> step;  ///< Nothing for the first pose, after a restart, or if it is invalid.
    bool invalid = false;
  };

  Reading Read(const Odometry& odometry, std::optional<double> time_s, const OdometryNoise& noise);

  /// The odometry for an image that came without any, from a robot that sends its odometry apart: the last
  /// reading, carried to the image's time. Nothing if that reading is too old.
  std::optional<Step> Extrapolate(std::optional<double> time_s, const OdometryNoise& noise);

  /// The last valid pose, while the robot has not moved unmeasured since.
  std::optional<Pose2> pose() const { return known_ ? std::optional(pose_) : std::nullopt; }

  /// The robot has moved by an unknown amount, so the next pose starts afresh.
  void Forget() { known_ = 0; }

  bool IsValid() const;

 private:
  bool IsPlausible(const Pose2& odom_from_robot, const Pose2& motion, std::optional<double> elapsed_s) const;

  Pose2 pose_;
  Pose2 velocity_;  ///< Per second, over the last step.
  double time_s_ = 0;
  double read_at_s_ = 0;  ///< Of the last reading, rather than extrapolation.
  uint32_t epoch_ = 0;
  uint8_t known_ = 0, timed_ = 0;
  uint16_t extrapolated_ = 0;  ///< 1 if the last pose was.
};

}  // namespace bearings
