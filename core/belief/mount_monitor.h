#pragma once

#include <algorithm>
#include <cstdint>

#include "core/formats/pose.h"

namespace bearings {

/// Notices a camera that has been knocked out of line. Such a camera still matches the map, but the robot
/// then seems to drive crabwise: each metre by the images points another way than by odometry.
class MountMonitor {
 public:
  /// Takes a claimed pose that an image has just fixed.
  void Add(const Pose2& map_from_robot, const Pose2& odom_from_robot) {
    constexpr double kStretch = 1.0, kLargestRad = Radians(10);
    constexpr int kStretchesAveraged = 10;
    if (started_) {
      const Pose2 seen = map_from_start_.Inverse() * map_from_robot;
      const Pose2 driven = odom_from_start_.Inverse() * odom_from_robot;
      if (Distance(driven, {}) < kStretch) return;
      const double angle = WrapAngle(std::atan2(seen.y, seen.x) - std::atan2(driven.y, driven.x));
      stretches_ = std::min(stretches_ + 1, kStretchesAveraged);
      mean_rad_ += (std::clamp(angle, -kLargestRad, kLargestRad) - mean_rad_) / stretches_;
    }
    map_from_start_ = map_from_robot;
    odom_from_start_ = odom_from_robot;
    started_ = 1;
  }

  /// The pose or the odometry has jumped.
  void Interrupt() { started_ = 0; }

  bool misaligned() const { return stretches_ >= 8 && std::abs(mean_rad_) > Radians(1.7); }

  bool IsValid() const {
    return map_from_start_.IsFinite() && odom_from_start_.IsFinite() && std::isfinite(mean_rad_) &&
           stretches_ >= 0 && stretches_ < 100;
  }

 private:
  Pose2 map_from_start_, odom_from_start_;
  double mean_rad_ = 0;
  int32_t started_ = 0, stretches_ = 0;
};

}  // namespace bearings
