#pragma once

#include <absl/status/statusor.h>
#include <Eigen/Geometry>

#include <optional>
#include <span>

#include "core/logs/floor.h"
#include "core/logs/survey_source.h"

namespace bearings {

/// What is known of a trajectory's sensor before its motion is looked at.
struct SensorHints {
  std::optional<TrajectoryFrame> frame;
  std::optional<Mount> mount;
  std::optional<Eigen::Isometry3d> body_from_optical;
};

/// How a trajectory's poses become a robot's.
struct SensorPlacement {
  TrajectoryFrame frame;
  Floor floor;
  Eigen::Isometry3d robot_from_sensor = Eigen::Isometry3d::Identity();
  std::optional<Mount> mount;  ///< The given one, or else what the trajectory shows of it.
  bool at_camera = false;     ///< Whether, for want of a mount, the robot is taken to be where its camera is.
  bool drives_ahead = false;  ///< Whether that robot goes the way that it faces, as nearly all do.
};

/// Finds what the poses are of. Unless the hints say, it is the one frame that gives a robot that is upright
/// and drives ahead. Motion that is not planar, or that fits no frame or several, is refused.
absl::StatusOr<SensorPlacement> PlaceSensor(std::span<const Eigen::Isometry3d> world_from_sensor,
                                            const SensorHints& hints);

}  // namespace bearings
