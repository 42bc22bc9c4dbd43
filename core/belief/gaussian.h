#pragma once

#include "core/formats/pose.h"

namespace bearings {

/// A pose and how well it is known.
struct Gaussian {
  Pose2 pose;
  Covariance covariance{};
};

Covariance Sum(const Covariance& a, const Covariance& b);

/// Whether it is finite, symmetric and positive definite.
bool IsCovariance(const Covariance& covariance);

/// The standard deviation of position in the direction where it is worst.
double LargestPositionSigma(const Covariance& covariance);

/// Measures squared Mahalanobis distances under one covariance.
class Whitener {
 public:
  explicit Whitener(const Covariance& covariance);
  double SquaredDistance(const Pose2& a, const Pose2& b) const;

 private:
  Covariance information_{};
};

/// Whether two are no further apart than their uncertainties explain.
bool SamePose(const Gaussian& a, const Gaussian& b);

/// map_from_a * a_from_b, with the step's independent noise given in a's axes.
Gaussian Compose(const Gaussian& map_from_a, const Pose2& a_from_b, const Covariance& step_noise = {});

/// The Kalman update, with a covariance that allows for errors shared between the two: a map's errors
/// are the same in every frame, so measuring again and again must not shrink it to nothing.
Gaussian Fuse(const Gaussian& prior, const Gaussian& measured);

/// The mean and covariance of a mixture in which `b` has the given share. The heading may wrap.
Gaussian Blend(const Gaussian& a, const Gaussian& b, double share_of_b);

/// The probability that the true pose is within a distance and an angle of `centre`.
double ProbabilityNear(const Gaussian& belief, const Pose2& centre, double distance, double angle_rad);

}  // namespace bearings
