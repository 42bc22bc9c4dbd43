#include "core/features/appearance/patches.h"

#include <algorithm>

#include "core/features/appearance/retina.h"
#include "core/image/resize.h"
#include "core/map/parallel.h"

namespace bearings {

std::vector<uint8_t> MakePatches(const Retina& retina, std::span<const GreyImage> images) {
  std::vector<uint8_t> patches(images.size() * kPatchPixels);
  ParallelFor(images.size(), [&](size_t i) {
    std::ranges::copy(Resize(retina(images[i]), kPatchSize).pixels, &patches[i * kPatchPixels]);
  });
  return patches;
}

std::vector<uint8_t> GatherPatches(std::span<const uint8_t> patches, std::span<const int> indices) {
  std::vector<uint8_t> gathered(indices.size() * kPatchPixels);
  for (size_t i = 0; i < indices.size(); ++i)
    std::ranges::copy(Patch(patches, indices[i]), &gathered[i * kPatchPixels]);
  return gathered;
}

Matrix PatchMatrix(std::span<const uint8_t> patches) {
  const Eigen::Map<const Eigen::MatrixX<uint8_t>> bytes(patches.data(), kPatchPixels,
                                                        patches.size() / kPatchPixels);
  return bytes.cast<float>() / 255;
}

}  // namespace bearings
