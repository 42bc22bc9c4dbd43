#pragma once

#include <cstdint>

#include "core/features/fast/appearance/patches.h"

namespace bearings {

// The vector loops of PatchMatcher.

/// Fills in `inverse_norms`.
void MeasurePatches(PatchMatcher::Coarse& cells);

struct PatchShifts {
  float flexible = 0;
  int right = 0, down = 0;  ///< The shift that suits all the patches best.
};

PatchShifts MatchPatches(const PatchMatcher::Coarse& frame, const PatchMatcher::Coarse& view);

int32_t DotProduct(const int8_t* a, const int8_t* b, int count);

}  // namespace bearings
