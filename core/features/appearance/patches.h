#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/appearance/matrix.h"
#include "core/image/grey_image.h"

// A patch is a whole image at the eigenspace paper's size, 60 by 60. Several lie one after another.

namespace bearings {

class Retina;

inline constexpr Size kPatchSize{60, 60};
inline constexpr int kPatchPixels = kPatchSize.width * kPatchSize.height;

/// A patch of what the retina makes of each image.
std::vector<uint8_t> MakePatches(const Retina& retina, std::span<const GreyImage> images);

inline std::span<const uint8_t> Patch(std::span<const uint8_t> patches, size_t index) {
  return patches.subspan(index * kPatchPixels, kPatchPixels);
}

std::vector<uint8_t> GatherPatches(std::span<const uint8_t> patches, std::span<const int> indices);

/// The patches as columns with pixels from 0 to 1.
Matrix PatchMatrix(std::span<const uint8_t> patches);

}  // namespace bearings
