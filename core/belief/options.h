#pragma once

#include <absl/status/status.h>

#include <optional>

#include "core/formats/pose.h"

namespace bearings {

/// One standard deviation of odometry's error over a metre or a radian. Variances add along the path.
struct OdometryNoise {
  double metres_per_metre = 0.05;
  double rad_per_rad = 0.05;
  double rad_per_metre = 0.03;
};

struct TurnOptions {
  double speed_rad_per_s = 1.0;
  double max_turn_rad = kPi;  ///< The largest turn to advise; 0 if the robot may not turn.
  double settle_s = 0.3;      ///< The wait for a sharp image after a turn.
  /// Always advise this turn, as the eigenspace paper does, instead of choosing one.
  std::optional<double> fixed_turn_rad;
};

/// A pose from outside: an operator's click, or a dock.
struct Prior {
  Pose2 map_from_robot;
  Covariance covariance = DiagonalCovariance(0.5, Radians(15));
  bool trusted = false;  ///< Only a trusted prior breaks a tie between look-alikes.
};

inline constexpr double kDefaultRequiredConfidence = 0.9;

struct DecisionOptions {
  double required_confidence = kDefaultRequiredConfidence;  ///< For `localized`; 0.01 to 0.99999.
  /// The eigenspace paper's rule: each frame's likelihood is summed over headings and multiplied into
  /// a belief over places alone, and confidence is the best place's share.
  bool marginalize_headings = false;
};

// Each refuses a value that is out of range, and gives its name and limits.
absl::Status Validate(const OdometryNoise& noise);
absl::Status Validate(const TurnOptions& turn);
absl::Status Validate(const Prior& prior);
absl::Status Validate(const DecisionOptions& decision);

}  // namespace bearings
