#include "core/features/fast/geometry/confidence.h"

#include <algorithm>
#include <numeric>

namespace bearings {

Confidence::Features Confidence::FeaturesOf(const Fit& fit) {
  const Agreement &fine = fit.fine, &middle = fit.middle;
  return {1,
          fine.similarity,
          middle.similarity,
          fine.explained,
          middle.explained,
          std::log(fine.matched + 5) - 5,
          fine.textured,
          std::log(LargestPositionSigma(fit.alignment.covariance)) + 4};
}

Confidence Confidence::Typical() {
  return {.weights = {-9, 6, 6, 6, 6, 1, 0, 0},
          .covariance_scale = 4,
          .position_floor = 0.005,
          .yaw_floor_rad = 0.002};
}

double Confidence::Score(const Fit& fit) const {
  const Features features = FeaturesOf(fit);
  return std::inner_product(features.begin(), features.end(), weights.begin(), 0.0);
}

Gaussian Confidence::Where(const Fit& fit) const {
  Covariance covariance = fit.alignment.covariance;
  for (double& value : covariance) value *= covariance_scale;
  return {fit.alignment.eye.pose, Sum(covariance, DiagonalCovariance(position_floor, yaw_floor_rad))};
}

bool Confidence::IsValid() const {
  return std::ranges::all_of(weights, [](double weight) { return std::abs(weight) < 1e3; }) &&
         covariance_scale > 1e-3 && covariance_scale < 1e6 && position_floor > 1e-6 && position_floor < 1e3 &&
         yaw_floor_rad > 1e-6 && yaw_floor_rad < 1;
}

}  // namespace bearings
