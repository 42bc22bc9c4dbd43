#include "core/logs/floor.h"

#include <Eigen/Eigenvalues>

#include <vector>

#include "core/map/median.h"

namespace bearings {
namespace {

using Eigen::Isometry3d, Eigen::Matrix3d, Eigen::Vector3d;

/// Headings with less variance than this (3° squared) are a straight line.
constexpr double kLeastTurning = 0.003;
/// Positions that spread less than a metre count for less, since a turn on the spot has only their noise.
constexpr double kLeastSpread = 1;
constexpr double kLevelWorldRad = Radians(2);

Floor FitAll(std::span<const Isometry3d> poses, const Vector3d& expected_up) {
  const double count = static_cast<double>(poses.size());
  Matrix3d rotation = Matrix3d::Zero(), spread = Matrix3d::Zero();
  Vector3d centre = Vector3d::Zero();
  for (const Isometry3d& pose : poses) {
    rotation += pose.linear() / count;
    centre += pose.translation() / count;
  }
  for (const Isometry3d& pose : poses) {
    const Vector3d offset = pose.translation() - centre;
    spread += offset * offset.transpose() / count;
  }
  const Matrix3d cost = Matrix3d::Identity() - rotation * rotation.transpose() +
                        spread / std::max(spread.trace(), kLeastSpread);
  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(cost);
  const Vector3d expected = rotation * expected_up;
  // The expected direction, less its parts along the axes that the motion rules out.
  Vector3d up = solver.eigenvectors().col(0);
  if (up.dot(expected) < 0) up = -up;
  Vector3d allowed = Vector3d::Zero();
  for (int i = 0; i < 3 && solver.eigenvalues()[i] < kLeastTurning; ++i) {
    allowed += solver.eigenvectors().col(i).dot(expected) * solver.eigenvectors().col(i);
  }
  if (allowed.norm() > 1e-6) up = allowed.normalized();

  std::vector<double> heights;
  heights.reserve(poses.size());
  for (const Isometry3d& pose : poses) heights.push_back(up.dot(pose.translation() - centre));
  return {up, (rotation.transpose() * up).normalized(), centre + Median(std::move(heights)) * up};
}

}  // namespace

Floor Floor::Fit(std::span<const Isometry3d> world_from_sensor, const Vector3d& expected_up) {
  // A ramp or a bump must not tip the plane, so the second fit is without them.
  const Floor rough = FitAll(world_from_sensor, expected_up);
  std::vector<Isometry3d> level;
  std::ranges::copy_if(world_from_sensor, std::back_inserter(level),
                       [&](const Isometry3d& pose) { return rough.Holds(pose); });
  return 2 * level.size() > world_from_sensor.size() ? FitAll(level, expected_up) : rough;
}

bool Floor::Holds(const Isometry3d& world_from_sensor) const {
  const Vector3d offset = world_from_sensor.translation() - centre;
  return up_in_world.dot(world_from_sensor.linear() * up_in_sensor) >= std::cos(kMaxLeanRad) &&
         std::abs(up_in_world.dot(offset)) <= kMaxRise + kMaxRisePerMetre * offset.norm();
}

bool Floor::IsWorldLevel() const { return up_in_world.z() >= std::cos(kLevelWorldRad); }

Pose2 Floor::Flatten(const Isometry3d& world_from_robot) const {
  const Vector3d up = IsWorldLevel() ? Vector3d::UnitZ() : up_in_world;
  const Vector3d y = up.cross(Vector3d::Unit(std::abs(up.x()) < 0.9 ? 0 : 1)).normalized(), x = y.cross(up);
  const Vector3d position = world_from_robot.translation(), ahead = world_from_robot.linear().col(0);
  return {x.dot(position), y.dot(position), std::atan2(y.dot(ahead), x.dot(ahead))};
}

}  // namespace bearings
