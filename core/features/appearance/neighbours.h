#pragma once

#include <vector>

namespace bearings {

class Map;

/// Views, and beside each the nearest other of one kind.
struct ViewPairs {
  std::vector<int> firsts, seconds;
};

/// The pairs that differ by a turn on the spot, and those that differ by a step; either kind is left out if
/// the survey has none. A frame from inside the survey lies between such views. At most `most` of each.
std::vector<ViewPairs> NeighbouringViews(const Map& map, int most);

}  // namespace bearings
