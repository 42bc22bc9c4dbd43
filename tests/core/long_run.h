#pragma once

#include <cstdint>

namespace bearings {

/// Near-identical aisles at 2 m/s, with motion blur, changed lighting, passers-by, wheel slip, and 30 ms of
/// skew between the camera and the odometry.
struct LongRunOptions {
  int aisles = 20;
  double aisle_length = 50;
  int frames = 100'000;
  int frames_for_each_robot = 5'000;  ///< Each starts lost, at a random point of the tour.
  uint64_t seed = 0;
};

struct LongRunResult {
  int views = 0;
  int wrong_claims = 0;
  double localized_share = 0;
  // Of the claims:
  double share_within_15_cm = 0, share_in_95_percent_ellipse = 0, median_error = 0;
  double searched_share = 0;
};

LongRunResult RunLong(const LongRunOptions& options);

}  // namespace bearings
