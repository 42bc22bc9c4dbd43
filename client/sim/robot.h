#pragma once

#include <cstdint>

#include "client/sim/random.h"
#include "client/sim/shot.h"
#include "client/sim/tour.h"

namespace bearings::sim {

struct RobotOptions {
  double speed_m_per_s = 0.8;
  double turn_rad_per_s = 1.0;
  double step_s = 0.1;   ///< From one frame to the next.
  double weave_m = 0.2;  ///< How far it strays from the tour, so that no drive repeats the survey.
  /// Odometry's deviation over a metre or a radian. Its scale is also off, steadily, by about half of this.
  double drift = 0.02;
  double slips_per_m = 0;  ///< In a slip the wheels spin for 0.3 s, and report half as much again and a turn.
  double skew_s = 0;       ///< How much older the odometry is than the image that it comes with.
  uint64_t seed = 0;
};

/// A differential-drive robot that knows where it really is, and whose odometry does not.
class Robot {
 public:
  Robot(Tour tour, const Pose2& map_from_robot, const RobotOptions& options = {});

  /// The truth, the time and the odometry, which starts at the origin.
  Shot Now() const;

  /// One step at this velocity. Nothing stops it at a wall.
  void Drive(Velocity velocity);

  /// One step along the tour, which it joins at the nearest point.
  void FollowTour();

  /// Turns on the spot by about this angle, as a robot that is advised to does, and stands for one step.
  void Turn(double angle_rad);

  /// Moves it without its wheels noticing.
  void CarryTo(const Pose2& map_from_robot);

  /// How far along the tour it is heading, in metres; this passes Tour::length() when it is back at the
  /// start.
  double progress() const { return progress_; }

 private:
  void Advance(Velocity velocity, double seconds);

  Tour tour_;
  RobotOptions options_;
  Random random_;
  double distance_scale_, turn_scale_, weave_phase_;
  Pose2 map_from_robot_, odom_from_robot_;
  Velocity velocity_;
  double time_s_ = 0, progress_ = 0;
  double slip_until_s_ = 0, slip_rad_per_m_ = 0;
};

}  // namespace bearings::sim
