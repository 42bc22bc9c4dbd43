#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <vector>

#include "core/assessment/trials.h"

namespace bearings {

class Map;

/// A map's views in groups, each within `radius` of its first.
struct Grouping {
  double radius = 0;
  std::vector<int> firsts;
  std::vector<int> group_of_view;
};

/// A group for each spot, or larger ones if that would make more than `most`.
Grouping GroupViews(const Map& map, size_t most);

/// Trials in every part of a map.
struct AreaTrials {
  Grouping areas;
  std::vector<std::vector<Trial>> by_area;
};

/// Tries every view of a map of up to 8,000. On a larger one, where a search costs more, it tries fewer, and
/// makes the areas large enough to have about eight each.
absl::StatusOr<AreaTrials> TryAreas(const std::shared_ptr<const Model>& model, const TrainListener& listener);

}  // namespace bearings
