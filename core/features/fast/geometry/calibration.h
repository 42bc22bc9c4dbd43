#pragma once

#include <span>
#include <vector>

#include "core/features/fast/geometry/confidence.h"
#include "core/features/fast/view_images.h"

namespace bearings {

struct TrainOptions;

/// A survey that is being tested on its own views.
struct SelfTest {
  const Map& map;
  const Index& index;
  const Scene& scene;
  const ViewImages& images;
  const TrainOptions& options;

  /// A matcher for an image taken at a view, with the views within `radius` of it hidden.
  Matcher Hiding(int view, double radius, const GreyImage& image) const;

  /// The radius that hides a view's own spot and no other.
  double OwnSpot() const;

  /// Whether a fit is within `tolerances` times the map's tolerance of a view.
  bool IsNear(const Fit& fit, int view, double tolerances) const;
};

struct LookAlikes {
  std::vector<float>
      levels;  ///< The best Quality that each view, and those beside it, reach at a wrong place.
  std::vector<Twins> twins;
};

/// Searches for every view with its surroundings hidden. It lowers the rarity of those of its `points` that
/// fit at a wrong place.
LookAlikes MeasureLookAlikes(const SelfTest& test, std::span<ViewPoints> points);

/// Fits the weights and the covariance's scale to searches for some hundreds of degraded views: most with
/// only their own spot hidden, and some with all that could find them hidden.
Calibration Calibrate(const SelfTest& test, const Confidence& start);

}  // namespace bearings
