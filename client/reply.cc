#include "client/reply.h"

namespace bearings::client {
namespace {

/// Odometry that moves faster than this has jumped.
constexpr double kTopSpeed = 5, kTopTurnRateRad = 6;
/// Camera and odometry are not stamped at the same instant.
constexpr double kClockSlackS = 0.1;
/// A robot without odometry may be moving. These are standard deviations of its speed and turn rate.
constexpr double kBlindSpeed = 1, kBlindTurnRateRad = 1;
/// At 2 m/s this is half a metre, which leaves as much again for the answer's own error.
constexpr double kLongestBlindS = 0.25;
/// In metres and in radians.
constexpr double kNearZero = 0.1;

std::optional<Pose2> MotionSince(const Reply& reply, const std::optional<Odometry>& odometry, double age_s) {
  if (!reply.odometry || !odometry || reply.odometry->epoch != odometry->epoch) return std::nullopt;
  if (odometry->odom_from_robot == Pose2{} && IsFarFromZero(*reply.odometry)) return std::nullopt;
  const Pose2 motion = reply.odometry->odom_from_robot.Inverse() * odometry->odom_from_robot;
  const double seconds = std::abs(age_s) + kClockSlackS;
  const bool plausible =
      Distance(motion, {}) <= kTopSpeed * seconds && std::abs(motion.yaw) <= kTopTurnRateRad * seconds;
  return plausible ? std::optional(motion) : std::nullopt;
}

/// J C Jᵀ, where J is how a move by (dx, dy) in the map depends on the pose that it starts from.
Covariance Propagate(Covariance c, double dx, double dy) {
  for (int i = 0; i < 3; ++i) {
    c[i] -= dy * c[6 + i];
    c[3 + i] += dx * c[6 + i];
  }
  for (int i = 0; i < 3; ++i) {
    c[3 * i] -= dy * c[3 * i + 2];
    c[3 * i + 1] += dx * c[3 * i + 2];
  }
  return c;
}

}  // namespace

bool IsFarFromZero(const Odometry& odometry) {
  const Pose2& pose = odometry.odom_from_robot;
  return Distance(pose, {}) > kNearZero || std::abs(pose.yaw) > kNearZero;
}

std::optional<CurrentPose> CarryForward(const Reply& reply, double now_s,
                                        const std::optional<Odometry>& odometry, const OdometryNoise& noise,
                                        double max_age_s) {
  if (!reply.answer.estimate || reply.answer.fault == FrameFault::kOutOfOrder) return std::nullopt;
  const Pose2& then = reply.answer.estimate->map_from_robot;
  CurrentPose pose{then, reply.answer.estimate->covariance, false, now_s - reply.time_s};
  const std::optional<Pose2> motion = MotionSince(reply, odometry, pose.age_s);
  const bool fresh = reply.answer.state == State::kLocalized && std::abs(pose.age_s) <= max_age_s;
  if (!motion) {
    const Covariance drift = DiagonalCovariance(kBlindSpeed * pose.age_s, kBlindTurnRateRad * pose.age_s);
    for (size_t i = 0; i < drift.size(); ++i) pose.covariance[i] += drift[i];
    pose.claimed = fresh && !reply.odometry && !odometry && std::abs(pose.age_s) <= kLongestBlindS;
    return pose;
  }

  pose.map_from_robot = then * *motion;
  pose.covariance =
      Propagate(pose.covariance, pose.map_from_robot.x - then.x, pose.map_from_robot.y - then.y);
  const double length = Distance(*motion, {});
  const double position_variance = noise.metres_per_metre * noise.metres_per_metre * length;
  pose.covariance[0] += position_variance;
  pose.covariance[4] += position_variance;
  pose.covariance[8] += noise.rad_per_rad * noise.rad_per_rad * std::abs(motion->yaw) +
                        noise.rad_per_metre * noise.rad_per_metre * length;
  pose.claimed = fresh;
  return pose;
}

}  // namespace bearings::client
