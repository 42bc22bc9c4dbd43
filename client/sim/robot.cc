#include "client/sim/robot.h"

#include <algorithm>

namespace bearings::sim {
namespace {

constexpr double kLookAhead = 0.5;
constexpr double kWeaveLength = 7.3;
constexpr double kSlipSeconds = 0.3;

/// The motion along an arc, to second order.
Pose2 Arc(double distance, double turn_rad) {
  return {distance * std::cos(turn_rad / 2), distance * std::sin(turn_rad / 2), turn_rad};
}

}  // namespace

Robot::Robot(Tour tour, const Pose2& map_from_robot, const RobotOptions& options)
    : tour_(std::move(tour)),
      options_(options),
      random_{options.seed},
      distance_scale_(1 + random_.Normal(options.drift / 2)),
      turn_scale_(1 + random_.Normal(options.drift / 2)),
      weave_phase_(random_.Uniform(0, 2 * kPi)) {
  CarryTo(map_from_robot);
}

Shot Robot::Now() const {
  const Pose2 since_odometry =
      Arc(velocity_.m_per_s * options_.skew_s, velocity_.rad_per_s * options_.skew_s);
  return {map_from_robot_, time_s_, velocity_, odom_from_robot_ * since_odometry.Inverse()};
}

void Robot::Drive(Velocity velocity) { Advance(velocity, options_.step_s); }

void Robot::FollowTour() {
  const auto goal = [&] {
    const double aside = options_.weave_m * std::sin(2 * kPi * progress_ / kWeaveLength + weave_phase_);
    return map_from_robot_.Inverse() * tour_.At(progress_) * Pose2{0, aside};
  };
  // The bound matters only if a step is longer than the site.
  const double reach = kLookAhead + options_.speed_m_per_s * options_.step_s,
               end = progress_ + tour_.length();
  while (progress_ < end && Distance(goal(), {}) < reach) progress_ += 0.02;

  // It steers for the goal, and slows to a turn on the spot as that falls to the side.
  const double bearing = std::atan2(goal().y, goal().x);
  const double turn_rad_per_s = bearing / std::max(options_.step_s, 0.25);
  Drive({options_.speed_m_per_s * std::max(0.0, 1 - std::pow(bearing / Radians(35), 2)),
         std::clamp(turn_rad_per_s, -options_.turn_rad_per_s, options_.turn_rad_per_s)});
}

void Robot::Turn(double angle_rad) {
  Advance({0, std::copysign(options_.turn_rad_per_s, angle_rad)},
          std::abs(angle_rad) / options_.turn_rad_per_s);
  Drive({});
}

void Robot::CarryTo(const Pose2& map_from_robot) {
  map_from_robot_ = map_from_robot;
  progress_ = tour_.Nearest(map_from_robot);
}

void Robot::Advance(Velocity velocity, double seconds) {
  const double distance = velocity.m_per_s * seconds, turn = velocity.rad_per_s * seconds;
  if (random_.Chance(options_.slips_per_m * std::abs(distance))) {
    slip_until_s_ = time_s_ + kSlipSeconds;
    slip_rad_per_m_ = random_.Normal(0.15);
  }
  double counted =
      distance * distance_scale_ + random_.Normal(options_.drift * std::sqrt(std::abs(distance)));
  double counted_turn = turn * turn_scale_ +
                        random_.Normal(options_.drift * std::sqrt(std::abs(turn) + std::abs(distance) / 4));
  if (time_s_ < slip_until_s_) {
    counted += distance / 2;
    counted_turn += slip_rad_per_m_ * distance;
  }
  map_from_robot_ = map_from_robot_ * Arc(distance, turn);
  odom_from_robot_ = odom_from_robot_ * Arc(counted, counted_turn);
  velocity_ = velocity;
  time_s_ += seconds;
}

}  // namespace bearings::sim
