#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/appearance/patches.h"

namespace bearings {

/// What a basis takes as its input: a patch's pixels, or a kernel between it and each of some stored patches.
struct Kernel {
  enum Kind : int32_t {
    kRbf,        ///< exp(-|a - b|² / (2 median squared distance)).
    kQuadratic,  ///< (a·b / pixels + 1)².
    kCubic,
    kLinear,  ///< a·b, which gives PCA the long way round.
    kNone,    ///< The pixels themselves.
  };

  Kind kind = kNone;
  float median_squared_distance = 1;
};

/// Sets the kernel's width from the patches, and returns its value for each pair of them.
Matrix FitKernel(Kernel& kernel, std::span<const uint8_t> patches);

/// Turns patches into a basis's input. Any thread may call it.
class KernelMap {
 public:
  KernelMap(const Kernel& kernel, std::vector<uint8_t> stored);

  int size() const { return kernel_.kind == Kernel::kNone ? kPatchPixels : squared_lengths_.size(); }

  /// Costs O(stored patches x pixels), in bytes.
  Vector operator()(std::span<const uint8_t> patch) const;

 private:
  Kernel kernel_;
  std::vector<uint8_t> stored_;
  Vector squared_lengths_;
};

}  // namespace bearings
