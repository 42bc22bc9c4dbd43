#include "core/features/fast/geometry/confidence.h"

#include <algorithm>
#include <numeric>

#include "core/map/sections.h"

namespace bearings {
namespace {

/// From 0 to 1: whether enough rare points are in view for their similarity to say something.
double Rareness(const Agreement& cells) { return std::min(1.0, cells.rare_points / 60); }

}  // namespace

Calibration Calibration::Typical() {
  return {.weights = {2.1, -2.9, 0.8, 2.3, 1.5, -2.7, -1.8, 3.4, 4.4, 4.0},
          .covariance_scale = 1,
          .position_floor = 0.003,
          .yaw_floor_rad = 0.001};
}

absl::StatusOr<Confidence> Confidence::Open(const Sections& sections, int view_count) {
  ASSIGN_OR_RETURN(const auto calibration, sections.Value<Calibration>("scene.calibration"));
  ASSIGN_OR_RETURN(const auto look_alikes, sections.Array<float>("scene.look_alikes", view_count));
  const auto between = [](double least, double most) {
    return [=](double value) { return value >= least && value <= most; };
  };
  if (!std::ranges::all_of(calibration.weights, between(-100, 100)) ||
      !std::ranges::all_of(look_alikes, between(0, 1)) || !between(1e-3, 1e4)(calibration.covariance_scale) ||
      !between(1e-6, 1e3)(calibration.position_floor) || !between(1e-6, 1)(calibration.yaw_floor_rad)) {
    return Sections::Inconsistent("scene.calibration");
  }
  Confidence confidence(calibration, look_alikes);
  ASSIGN_OR_RETURN(confidence.dropped_twins_, sections.Array<DroppedTwin>("scene.dropped_twins"));
  if (!std::ranges::is_sorted(confidence.dropped_twins_, {}, &DroppedTwin::view) ||
      !std::ranges::all_of(confidence.dropped_twins_, &Pose2::IsFinite, &DroppedTwin::eye)) {
    return Sections::Inconsistent("scene.dropped_twins");
  }
  return confidence;
}

const DroppedTwin* Confidence::dropped_twin(int view) const {
  const auto twin = std::ranges::lower_bound(dropped_twins_, view, {}, &DroppedTwin::view);
  return twin != dropped_twins_.end() && twin->view == view ? &*twin : nullptr;
}

Calibration::Features Confidence::FeaturesOf(const Fit& fit) const {
  // Each is about 0 for a middling fit, so that one weight can change without upsetting the others. The last
  // two are capped: a thing that has been moved is rare too, and so is no proof.
  const Agreement& cells = fit.agreement;
  return {1,
          std::log((look_alikes_[fit.view] + 0.05) / 0.3),
          std::sqrt(cells.matched_points) / 10 - 1.3,
          std::log((cells.explained + 3) / 60),
          std::log((fit.exclusive + 3) / 30),
          std::log((cells.contradicted + 6) / 40),
          std::log((cells.uncovered + 6) / 45),
          cells.spread - 0.7,
          Rareness(cells) * (std::min(cells.rare_similarity, 0.3) - 0.3),
          std::min(cells.far_similarity, 0.55) - 0.4};
}

double Confidence::Score(const Fit& fit) const {
  // A handful of cells can fit anywhere, however little else there is to contradict them.
  constexpr double kFewestCells = 14;
  const Calibration::Features features = FeaturesOf(fit);
  return std::min(std::inner_product(features.begin(), features.end(), calibration_.weights.begin(), 0.0),
                  fit.agreement.explained - kFewestCells);
}

bool Confidence::Settles(const Fit& fit) const {
  constexpr double kBeyondDoubt = 7;  // Odds of a thousand to one.
  return Score(fit) > kBeyondDoubt && fit.agreement.Quality() > 1.5 * look_alikes_[fit.view] + 0.2;
}

double Confidence::TwinLogRatio(const Fit& fit) const {
  // At a look-alike the rare points' similarity is 0.07 ± 0.05, and more scattered if they are few. At the
  // right place it is about 0.25 on a night when much has changed, and 0.6 by day. One frame decides only so
  // much.
  constexpr double kUndecided = 0.12, kScatter = 0.7, kSlope = 30, kMostAgainst = -3.5, kMostFor = 1.6;
  const Agreement& cells = fit.agreement;
  const double shortfall = kUndecided + kScatter / std::sqrt(cells.rare_points + 1) - cells.rare_similarity;
  const double ratio = std::exp(Rareness(cells) * std::clamp(kSlope * shortfall, kMostAgainst, kMostFor));
  // A fit that is itself only chance says nothing either way.
  const double real = std::exp(std::min(Score(fit), 30.0));
  return std::log((1 + real * ratio) / (1 + real));
}

Gaussian Confidence::Where(const Fit& fit, double widest_sigma, double widest_yaw_rad) const {
  // A fit that much of the frame contradicts may have been pulled aside, by a shadow or a box that moved.
  // Measured errors grow about twentyfold between these two shares of contradicted cells.
  constexpr double kClean = 0.06, kDoubtful = 0.4, kGrowth = 18;
  const Agreement& cells = fit.agreement;
  const double doubt = (cells.contradicted + 1) / (cells.explained + cells.contradicted + 2);
  Gaussian where = fit.alignment.measured;
  const double most = std::max(calibration_.covariance_scale,
                               std::pow(std::min(widest_sigma / LargestPositionSigma(where.covariance),
                                                 widest_yaw_rad / std::sqrt(where.covariance[8])),
                                        2));
  const double scale =
      std::min(most, calibration_.covariance_scale *
                         std::exp(kGrowth * (std::clamp(doubt, kClean, kDoubtful) - kClean)));
  for (double& value : where.covariance) value *= scale;
  where.covariance =
      Sum(where.covariance, DiagonalCovariance(calibration_.position_floor, calibration_.yaw_floor_rad));
  return where;
}

}  // namespace bearings
