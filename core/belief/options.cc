#include "core/belief/options.h"

#include "core/belief/gaussian.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

absl::Status CheckRange(const char* name, double value, double least, double most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return Invalid("%s is %g, outside %g..%g", name, value, least, most);
}

}  // namespace

absl::Status Validate(const OdometryNoise& noise) {
  RETURN_IF_ERROR(CheckRange("odometry noise in metres per metre", noise.metres_per_metre, 0, 10));
  RETURN_IF_ERROR(CheckRange("odometry noise in radians per radian", noise.rad_per_rad, 0, 10));
  return CheckRange("odometry noise in radians per metre", noise.rad_per_metre, 0, 10);
}

absl::Status Validate(const TurnOptions& turn) {
  RETURN_IF_ERROR(CheckRange("the turning speed in radians a second", turn.speed_rad_per_s, 1e-3, 100));
  RETURN_IF_ERROR(CheckRange("the largest turn in radians", turn.max_turn_rad, 0, 100));
  RETURN_IF_ERROR(CheckRange("the settling time in seconds", turn.settle_s, 0, 3600));
  if (!turn.fixed_turn_rad) return absl::OkStatus();
  return CheckRange("the size of the fixed turn in radians", std::abs(*turn.fixed_turn_rad), 0.01, kPi);
}

absl::Status Validate(const Prior& prior) {
  const auto& [x, y, yaw] = prior.map_from_robot;
  for (const double value : {x, y, yaw}) RETURN_IF_ERROR(CheckRange("the prior pose", value, -1e9, 1e9));
  if (!IsCovariance(prior.covariance)) {
    return Invalid("the prior's covariance is not symmetric and positive definite");
  }
  for (const int i : {0, 4, 8}) {
    RETURN_IF_ERROR(CheckRange("a variance of the prior", prior.covariance[i], 1e-12, 1e12));
  }
  return absl::OkStatus();
}

absl::Status Validate(const DecisionOptions& decision) {
  return CheckRange("the required confidence", decision.required_confidence, 0.01, 0.99999);
}

}  // namespace bearings
