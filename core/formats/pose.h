#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace bearings {

inline constexpr double kPi = std::numbers::pi;

constexpr double Radians(double degrees) { return degrees * kPi / 180; }
constexpr double Degrees(double radians) { return radians * 180 / kPi; }

/// The same angle in -π..π.
inline double WrapAngle(double angle_rad) {
  if (std::abs(angle_rad) <= kPi) return angle_rad;
  // The sum or difference of two wrapped angles is spared the slow remainder.
  return std::abs(angle_rad) <= 2 * kPi ? angle_rad - std::copysign(2 * kPi, angle_rad)
                                        : std::remainder(angle_rad, 2 * kPi);
}

/// A rigid motion of the plane (REP-103: x ahead, y left, yaw counter-clockwise in radians).
/// Name values by both frames: map_from_robot = map_from_odom * odom_from_robot.
struct Pose2 {
  double x = 0;
  double y = 0;
  double yaw = 0;

  Pose2 operator*(const Pose2& other) const {
    const double c = std::cos(yaw), s = std::sin(yaw);
    return {x + c * other.x - s * other.y, y + s * other.x + c * other.y, WrapAngle(yaw + other.yaw)};
  }

  Pose2 Inverse() const {
    const double c = std::cos(yaw), s = std::sin(yaw);
    return {-c * x - s * y, s * x - c * y, -yaw};
  }

  bool IsFinite() const { return std::isfinite(x) && std::isfinite(y) && std::isfinite(yaw); }
  bool operator==(const Pose2&) const = default;
};

inline double Distance(const Pose2& a, const Pose2& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// The unsigned angle between two headings, 0..π.
inline double HeadingGap(const Pose2& a, const Pose2& b) { return std::abs(WrapAngle(a.yaw - b.yaw)); }

/// The covariance of (x, y, yaw) in the map's axes, row by row.
using Covariance = std::array<double, 9>;

constexpr Covariance DiagonalCovariance(double position_sigma, double yaw_sigma_rad) {
  const double position = position_sigma * position_sigma;
  return {position, 0, 0, 0, position, 0, 0, 0, yaw_sigma_rad * yaw_sigma_rad};
}

/// A pose is right if it is within the model's tolerance and this angle of the truth. Beyond twice
/// either, it is wrong.
inline constexpr double kHeadingToleranceRad = Radians(10);

}  // namespace bearings
