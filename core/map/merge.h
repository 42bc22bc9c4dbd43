#pragma once

#include <span>

#include "core/map/map.h"

namespace bearings {

/// Some of a map's views, in order, with the places and surveys that they use. The first survey always
/// stays, because robots name its camera as theirs.
Map::Contents Select(const Map& map, std::span<const int> views);

/// Adds a survey. Each of its places joins the one that has its name or, if it has none, its spot.
void Append(Map::Contents survey, Map::Contents& map);

}  // namespace bearings
