#pragma once

#include "core/features/fast/geometry/matcher.h"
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

}  // namespace bearings
