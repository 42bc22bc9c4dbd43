#pragma once

#include <cstdint>

#include "core/image/grey_image.h"

namespace bearings {

/// A survey image as it might look on another day: relit, with new shadows, partly hidden by people and by
/// things from `clutter` (an image of the same size), and noisy. `severity` runs from 0 to 1.
GreyImage Degrade(const GreyImage& image, const GreyImage& clutter, double severity, uint64_t seed);

}  // namespace bearings
