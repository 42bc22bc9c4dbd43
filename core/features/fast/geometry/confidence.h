#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <span>

#include "core/belief/gaussian.h"
#include "core/features/fast/geometry/dropped_twins.h"
#include "core/features/fast/geometry/matcher.h"

namespace bearings {

/// The figures that training fits to a site.
struct Calibration {
  static constexpr int kFeatures = 10;
  using Features = std::array<double, kFeatures>;

  /// What held over several sites by day and by night. Training starts from it and stays near it, since a
  /// survey cannot show all that will change.
  static Calibration Typical();

  Features weights{};
  double covariance_scale = 1;
  /// Errors that no number of points averages away, such as those of the survey's poses.
  double position_floor = 0, yaw_floor_rad = 0;
};

/// Tells right fits from wrong ones, and how far off the right ones are.
///
/// Among the fits that one search finds, fit j is right with probability exp(s_j) / (1 + sum of exp(s_k)),
/// where s = weights . FeaturesOf(fit). The 1 is for "none of them", so a fit must beat its rivals as well
/// as chance.
class Confidence {
 public:
  /// `look_alikes` has, for each view, the Quality that its picture reaches at other places. A fit near a
  /// view that has a twin has to be that much better.
  Confidence(const Calibration& calibration, std::span<const float> look_alikes)
      : calibration_(calibration), look_alikes_(look_alikes) {}

  static absl::StatusOr<Confidence> Open(const Sections& sections, int view_count);

  const Calibration& calibration() const { return calibration_; }
  float look_alike(int view) const { return look_alikes_[view]; }
  /// Null if the view has none.
  const DroppedTwin* dropped_twin(int view) const;

  Calibration::Features FeaturesOf(const Fit& fit) const;
  double Score(const Fit& fit) const;

  /// Whether a fit is so far beyond what its look-alikes reach that no rival is worth looking for.
  bool Settles(const Fit& fit) const;

  /// As in Match.
  double TwinLogRatio(const Fit& fit) const;

  /// The eye's pose with its real uncertainty. Doubt about the fit widens it, but not past the given
  /// deviations.
  Gaussian Where(const Fit& fit, double widest_sigma = 1e9, double widest_yaw_rad = kPi) const;

 private:
  Calibration calibration_;
  std::span<const float> look_alikes_;
  std::span<const DroppedTwin> dropped_twins_;
};

}  // namespace bearings
