#pragma once

#include <Eigen/Geometry>

#include <span>

#include "core/formats/pose.h"

namespace bearings {

/// A pose that leans by more than this is not on the floor: the localizer allows a few degrees of rocking.
inline constexpr double kMaxLeanRad = Radians(5);
/// Nor is one this far above or below it, in metres. SLAM drifts in height, so a share of the distance from
/// the middle of the site is allowed besides.
inline constexpr double kMaxRise = 0.2, kMaxRisePerMetre = 0.02;

/// The plane on which a sensor moved, in a world whose axes may point anywhere.
struct Floor {
  /// On a floor every turn is about the vertical and every step is across it. So `up_in_world` is the n that
  /// minimises var(Rᵢᵀn) + var(n·pᵢ) / var(pᵢ), which is an eigenvector of a 3×3 matrix. Motion cannot tell
  /// up from down, nor a straight line its roll: `expected_up`, in the sensor's axes, settles both.
  static Floor Fit(std::span<const Eigen::Isometry3d> world_from_sensor, const Eigen::Vector3d& expected_up);

  /// Whether a pose of that sensor is level, and at the height of the others.
  bool Holds(const Eigen::Isometry3d& world_from_sensor) const;

  /// Whether the world's z is up, to within what a SLAM system's levelling leaves.
  bool IsWorldLevel() const;

  /// map_from_robot. In a level world it has the world's own x and y. In any other, the map's x is the
  /// world's x laid on the floor, or its y if x points up or down.
  Pose2 Flatten(const Eigen::Isometry3d& world_from_robot) const;

  Eigen::Vector3d up_in_world, up_in_sensor;
  Eigen::Vector3d centre;  ///< In the world, at the sensor's usual height.
};

}  // namespace bearings
