#pragma once

#include <span>
#include <vector>

#include "core/features/fast/geometry/self_test.h"

namespace bearings {

struct LookAlikes {
  /// The best Quality that each view, and those beside it, reach at a wrong place.
  std::vector<float> levels;
  std::vector<Twins> twins;
};

/// Searches for every view with its surroundings hidden. It lowers the rarity of those of its `points` that
/// fit at a wrong place.
LookAlikes MeasureLookAlikes(const SelfTest& test, std::span<ViewPoints> points);

}  // namespace bearings
