#include "core/belief/odometer.h"

#include <algorithm>

namespace bearings {
namespace {

/// Any robot may do this from rest. A faster one is believed if it was nearly as fast the step before.
constexpr double kFreeSpeed = 3, kFreeTurnRateRad = 4;
/// Without times, only the size of a step can be judged.
constexpr double kLongestUntimedStep = 10;
constexpr double kShortestStepS = 0.1;
/// An image this near in time to an odometry reading is taken to have that odometry.
constexpr double kRecentS = 0.09;
constexpr double kMaxOdometry = 1e9;
/// Camera and odometry are seldom stamped at the same instant, which shows whenever the speed changes.
constexpr double kSkewS = 0.03;

double Length(const Pose2& motion) { return Distance(motion, {}); }

bool InRange(const Pose2& pose) { return Length(pose) < kMaxOdometry && std::abs(pose.yaw) < kMaxOdometry; }

}  // namespace

bool Odometer::IsPlausible(const Pose2& odom_from_robot, const Pose2& motion,
                           std::optional<double> elapsed) const {
  // Times may be coarse, or a little out of order between sources.
  const double elapsed_s = std::max(kShortestStepS, std::abs(elapsed.value_or(0)));
  if (odom_from_robot == Pose2{} && Length(motion) > 0.1 + 2 * Length(velocity_) * elapsed_s) {
    return false;  // It has restarted without saying so.
  }
  if (!elapsed) return Length(motion) <= kLongestUntimedStep;
  return Length(motion) <= 0.15 + elapsed_s * std::max(kFreeSpeed, 1.5 * Length(velocity_)) &&
         std::abs(motion.yaw) <= 0.1 + elapsed_s * std::max(kFreeTurnRateRad, 1.5 * std::abs(velocity_.yaw));
}

Odometer::Reading Odometer::Read(const Odometry& odometry, std::optional<double> time_s,
                                 const OdometryNoise& noise) {
  const Pose2& now = odometry.odom_from_robot;
  if (!InRange(now)) return {.invalid = true};

  Reading reading;
  if (known_ && odometry.epoch == epoch_) {
    const Pose2 motion = pose_.Inverse() * now;
    const std::optional<double> elapsed = time_s && timed_ ? std::optional(*time_s - time_s_) : std::nullopt;
    const double elapsed_s = elapsed.value_or(0);
    Pose2 velocity = velocity_;
    if (std::abs(elapsed_s) > 1e-3)
      velocity = {motion.x / elapsed_s, motion.y / elapsed_s, motion.yaw / elapsed_s};
    if (IsPlausible(now, motion, elapsed)) {
      const double length = Length(motion), turn = std::abs(motion.yaw);
      // A turn on the spot shifts the robot too, as if it had driven a tenth of a metre a radian.
      const double position_sigma = std::hypot(noise.metres_per_metre * std::sqrt(length + 0.1 * turn),
                                               kSkewS * Distance(velocity, velocity_));
      const double yaw_sigma =
          std::hypot(noise.rad_per_rad * std::sqrt(turn), noise.rad_per_metre * std::sqrt(length),
                     kSkewS * (velocity.yaw - velocity_.yaw));
      reading.step = {motion, DiagonalCovariance(position_sigma, yaw_sigma)};
      velocity_ = velocity;
    } else {
      reading.invalid = true;
      // If the robot really is this fast, the limit catches up within a few steps.
      velocity_ = {std::min(Length(velocity), std::max(kFreeSpeed, 1.5 * Length(velocity_))), 0, 0};
    }
  }
  pose_ = now;
  epoch_ = odometry.epoch;
  read_at_s_ = time_s_ = time_s.value_or(0);
  extrapolated_ = 0;
  timed_ = time_s.has_value();
  known_ = 1;
  return reading;
}

std::optional<Odometer::Step> Odometer::Extrapolate(std::optional<double> time_s,
                                                    const OdometryNoise& noise) {
  const bool timed = time_s && timed_;
  if (!known_ || (timed ? std::abs(*time_s - read_at_s_) > kRecentS : extrapolated_ != 0))
    return std::nullopt;
  const double ahead_s = timed ? *time_s - time_s_ : 0, read_at_s = read_at_s_;
  const Pose2 motion = {velocity_.x * ahead_s, velocity_.y * ahead_s, velocity_.yaw * ahead_s};
  const std::optional<Step> step = Read({pose_ * motion, epoch_}, time_s, noise).step;
  read_at_s_ = read_at_s;
  extrapolated_ = 1;
  return step;
}

bool Odometer::IsValid() const {
  return InRange(pose_) && InRange(velocity_) && std::isfinite(time_s_ + read_at_s_);
}

}  // namespace bearings
