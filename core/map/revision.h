#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/image/grey_image.h"
#include "core/map/map.h"
#include "core/map/region.h"
#include "core/map/same_frame.h"
#include "core/map/training.h"

namespace bearings {

inline constexpr int kMaxSurveys = 256;

/// What to change in a model. Views are dropped first, so a survey added in a dropped region replaces it.
struct Changes {
  std::vector<Region> dropped_regions;
  std::vector<std::string> dropped_surveys;  ///< By their names in the map.
  std::optional<Manifest> added;
};

/// A model with the same map id, method, settings and tolerance, made without the original images. Those of
/// `options` are not used; its camera is the added survey's. Refuses a survey that is not in the map's frame.
absl::StatusOr<Sections> Revise(const std::shared_ptr<const Model>& model, const Changes& changes,
                                TrainOptions options);

/// Tells a method where the views of a revised map come from.
struct Revision {
  /// The map's last survey, on its own.
  struct Added {
    Map map;
    std::span<const GreyImage> images;
    Misalignment misalignment;
  };

  const Model& model;
  std::vector<int> kept_views;  ///< The views of `model` that the map starts with.
  std::optional<Added> added;
};

}  // namespace bearings
