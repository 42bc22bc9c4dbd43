#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/image/grey_image.h"
#include "core/map/map.h"
#include "core/map/training.h"

namespace bearings {

/// A survey in memory: what goes into the map, and the images that methods train on.
struct Survey {
  Map::Contents contents;
  std::vector<GreyImage> images;  ///< One for each view, all of one size.
};

/// Decodes and shrinks the images, groups the views into places, and derives the ids from the contents.
/// A log is thinned, so there may be fewer views than rows. An error names the manifest's first row that has
/// one.
absl::StatusOr<Survey> LoadSurvey(const Manifest& manifest, const TrainOptions& options);

/// The size at which a survey's images are trained on and kept.
Size WorkingSize(const SurveyInfo& survey);

}  // namespace bearings
