#pragma once

#include <array>

#include "core/belief/gaussian.h"
#include "core/features/fast/geometry/matcher.h"

namespace bearings {

/// What training learns about a site's fits: how to tell the right ones, and how far off they are.
///
/// Among the fits that one search finds, fit j is right with probability exp(s_j) / (1 + sum of exp(s_k)),
/// where s = weights . Features(fit). The 1 is for "none of them", so a fit must beat its rivals as well
/// as chance.
struct Confidence {
  static constexpr int kFeatures = 8;
  using Features = std::array<double, kFeatures>;

  static Features FeaturesOf(const Fit& fit);

  /// What holds on most sites, and where training starts from.
  static Confidence Typical();

  double Score(const Fit& fit) const;

  /// The eye's pose with its real uncertainty.
  Gaussian Where(const Fit& fit) const;

  bool IsValid() const;

  Features weights{};
  double covariance_scale = 1;
  /// Errors that no number of points averages away, such as those of the survey's poses.
  double position_floor = 0, yaw_floor_rad = 0;
};

}  // namespace bearings
