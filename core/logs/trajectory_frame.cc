#include "core/logs/trajectory_frame.h"

#include <algorithm>
#include <vector>

#include "core/formats/status.h"

namespace bearings {
namespace {

using Eigen::AngleAxisd, Eigen::Isometry3d, Eigen::Matrix3d, Eigen::Vector3d;
using Poses = std::span<const Isometry3d>;

constexpr double kLeastShareOnFloor = 0.8;
/// How far a stated mount may be from the tilt that the trajectory shows.
constexpr double kMaxMountErrorRad = Radians(3);
/// A measured tilt below this is noise, and the camera is level.
constexpr double kLevelMountRad = Radians(0.3);
/// Beyond this, the top of the image no longer says which way is up.
constexpr double kMaxUnstatedTiltRad = Radians(60);

/// A mount's camera has x ahead and z up; an optical frame has z ahead and y down.
Isometry3d CameraFromOptical() { return Isometry3d(Eigen::Quaterniond(0.5, -0.5, 0.5, -0.5)); }

Isometry3d RobotFromOptical(const Mount& mount) {
  return Eigen::Translation3d(mount.x, mount.y, mount.z) * AngleAxisd(mount.yaw, Vector3d::UnitZ()) *
         AngleAxisd(mount.pitch, Vector3d::UnitY()) * AngleAxisd(mount.roll, Vector3d::UnitX()) *
         CameraFromOptical();
}

/// The roll and pitch of a camera that has the vertical in this direction.
Mount TiltOf(const Vector3d& up_in_optical) {
  const Vector3d up = CameraFromOptical().linear() * up_in_optical;
  return {.roll = std::atan2(up.y(), up.z()), .pitch = std::asin(std::clamp(-up.x(), -1.0, 1.0))};
}

Mount MountOf(const Isometry3d& robot_from_optical) {
  const Matrix3d rotation = robot_from_optical.linear();
  const Vector3d position = robot_from_optical.translation();
  const Mount tilt = TiltOf(rotation.row(2));
  // What is left after the tilt is a turn, also for a camera that looks straight up.
  const Matrix3d turn = rotation * RobotFromOptical(tilt).linear().transpose();
  return {position.x(), position.y(), position.z(),
          tilt.roll,    tilt.pitch,   std::atan2(turn(1, 0), turn(0, 0))};
}

/// Whether a good share of the straight stretches run within 45° of the robot's x.
bool DrivesAhead(Poses poses, const Isometry3d& robot_from_sensor) {
  constexpr double kStretch = 0.3, kStraightRad = Radians(20),
                   kShare = 0.4;  // Out, and back in reverse, is 0.5.
  int ahead = 0, straight = 0;
  const Isometry3d* start = &poses.front();
  for (const Isometry3d& pose : poses) {
    const Isometry3d step = start->inverse() * pose;
    const bool turned = AngleAxisd(step.linear()).angle() > kStraightRad;
    if (!turned && step.translation().norm() < kStretch) continue;
    start = &pose;
    straight += !turned;
    ahead += !turned && (robot_from_sensor.linear() * step.translation()).normalized().x() > std::sqrt(0.5);
  }
  return ahead >= kShare * straight;
}

absl::StatusOr<SensorPlacement> AsRobot(Poses poses, const std::optional<Mount>& mount) {
  const Floor floor = Floor::Fit(poses, Vector3d::UnitZ());
  if (const double lean = std::acos(std::min(floor.up_in_sensor.z(), 1.0)); lean > kMaxLeanRad) {
    return Invalid("as the robot's, its z axis is %.0f° from the vertical", Degrees(lean));
  }
  return SensorPlacement{.frame = TrajectoryFrame::kRobot,
                         .floor = floor,
                         .mount = mount,
                         .drives_ahead = DrivesAhead(poses, Isometry3d::Identity())};
}

/// For the camera itself, or anything that is fixed to it.
absl::StatusOr<SensorPlacement> AsFixedToCamera(Poses poses, TrajectoryFrame frame,
                                                const Isometry3d& optical_from_sensor,
                                                const std::optional<Mount>& given) {
  const Vector3d expected_up =
      (RobotFromOptical(given.value_or(Mount{})) * optical_from_sensor).linear().row(2);
  const Floor floor = Floor::Fit(poses, expected_up);
  const Mount tilt = TiltOf(optical_from_sensor.linear() * floor.up_in_sensor);
  const double off_rad = std::acos(std::min(expected_up.dot(floor.up_in_sensor), 1.0));
  if (off_rad > (given ? kMaxMountErrorRad : kMaxUnstatedTiltRad)) {
    return Invalid("as the %s's, it has the camera at a roll of %.3f and a pitch of %.3f, which %s",
                   Name(frame), tilt.roll, tilt.pitch,
                   given ? absl::StrFormat("is %.0f° from the mount", Degrees(off_rad)) : "needs a --mount");
  }
  if (!given && floor.up_in_world.z() < -std::cos(kMaxLeanRad)) {
    return Invalid(
        "as the %s's, either the camera is upside down or the world's z points down, which needs a --mount",
        Name(frame));
  }
  const std::optional<Mount> mount = given || off_rad < kLevelMountRad ? given : tilt;
  const Isometry3d robot_from_sensor = RobotFromOptical(mount.value_or(Mount{})) * optical_from_sensor;
  return SensorPlacement{frame, floor,  robot_from_sensor,
                         mount, !given, DrivesAhead(poses, robot_from_sensor)};
}

absl::StatusOr<SensorPlacement> As(TrajectoryFrame frame, Poses poses, const SensorHints& hints) {
  if (frame == TrajectoryFrame::kRobot) return AsRobot(poses, hints.mount);
  if (frame == TrajectoryFrame::kCamera)
    return AsFixedToCamera(poses, frame, Isometry3d::Identity(), hints.mount);
  if (!hints.body_from_optical) return Invalid("as a body's, it needs a camera file with T_BS");
  // A body with a robot's axes serves as the robot, and T_BS is then the mount.
  if (auto robot = AsRobot(poses, MountOf(*hints.body_from_optical));
      !hints.mount && robot.ok() && robot->drives_ahead) {
    robot->frame = frame;
    return robot;
  }
  return AsFixedToCamera(poses, frame, hints.body_from_optical->inverse(), hints.mount);
}

absl::Status CheckPlanar(Poses poses, const Floor& floor) {
  const double share =
      std::ranges::count_if(poses, [&](const Isometry3d& pose) { return floor.Holds(pose); }) /
      static_cast<double>(poses.size());
  if (share >= kLeastShareOnFloor) return absl::OkStatus();
  return Invalid(
      "the motion is not planar: %.0f%% of the images are tilted by over %.0f° or are over %g m off the "
      "floor. "
      "A map needs a camera that is fixed to a robot on one floor. If it was, check the order of the "
      "quaternion, and that the poses are the sensor's in the world and not their inverses.",
      100 * (1 - share), Degrees(kMaxLeanRad), kMaxRise);
}

}  // namespace

absl::StatusOr<SensorPlacement> PlaceSensor(Poses world_from_sensor, const SensorHints& hints) {
  RETURN_IF_ERROR(CheckPlanar(world_from_sensor, Floor::Fit(world_from_sensor, Vector3d::Ones())));
  if (hints.frame) return As(*hints.frame, world_from_sensor, hints);

  std::vector<SensorPlacement> fits;
  std::string misfits;
  for (const TrajectoryFrame frame :
       {TrajectoryFrame::kCamera,
        hints.body_from_optical ? TrajectoryFrame::kBody : TrajectoryFrame::kRobot}) {
    const absl::StatusOr<SensorPlacement> placement = As(frame, world_from_sensor, hints);
    if (!placement.ok()) {
      absl::StrAppendFormat(&misfits, "; %s", placement.status().message());
    } else if (!placement->drives_ahead) {
      absl::StrAppendFormat(&misfits, "; as the %s's, the robot drives sideways or backwards", Name(frame));
    } else {
      fits.push_back(*placement);
    }
  }
  if (fits.size() == 1) return fits.front();
  if (fits.empty()) {
    return Invalid("cannot tell whose poses these are%s. Give the camera's --mount, or --trajectory-frame.",
                   misfits);
  }
  return Invalid("these poses could be the camera's or the %s's. Say which with --trajectory-frame.",
                 Name(fits.back().frame));
}

}  // namespace bearings
