#pragma once

#include <absl/status/statusor.h>
#include <Eigen/Geometry>

#include <filesystem>
#include <optional>
#include <vector>

namespace bearings {

/// The poses in space that a SLAM or motion capture system gave for some sensor, by time.
class Trajectory {
 public:
  /// Reads TUM's format (t x y z qx qy qz qw, with spaces) or EuRoC's (t,x,y,z,qw,qx,qy,qz in nanoseconds).
  /// A header that names the quaternion's parts gives their order. Errors start with "file:line:".
  static absl::StatusOr<Trajectory> Read(const std::filesystem::path& path);

  /// world_from_sensor, interpolated. Nothing before the start, after the end, across a jump, or so far
  /// into a gap that the robot could have strayed from the straight line. Costs O(log poses).
  std::optional<Eigen::Isometry3d> At(double time_s) const;

  double start_s() const { return samples_.front().time_s; }
  double end_s() const { return samples_.back().time_s; }

 private:
  struct Sample {
    double time_s;
    Eigen::Vector3d position;
    Eigen::Quaterniond rotation;
  };

  std::vector<Sample> samples_;  ///< Never empty, and times rise strictly.
};

}  // namespace bearings
