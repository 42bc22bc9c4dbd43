#pragma once

#include <vector>

#include "core/features/fast/geometry/scene.h"
#include "core/features/fast/view_images.h"

namespace bearings {

struct TrainListener;

/// The survey's geometry, from its images and poses alone.
struct Reconstruction {
  std::vector<Eye> eyes;  ///< The survey's poses, corrected as far as the images show them to be off.
  std::vector<ViewPoints> points;
  /// How far the survey's own poses were off, as standard deviations.
  double position_noise = 0, yaw_noise_rad = 0;
};

/// For a map of one survey. Finds depth, corrects each view's pose and tilt against its neighbours, and finds
/// depth again. Costs about 6 ms a view, on every core.
Reconstruction Reconstruct(const Map& map, const ViewImages& images, const TrainListener& listener);

}  // namespace bearings
