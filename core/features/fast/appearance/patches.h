#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/fast/appearance/sketch.h"

namespace bearings {

/// Compares one frame's sketch with those of stored views.
class PatchMatcher {
 public:
  struct Result {
    /// The cosine of all the fine cells at the best shift of the whole. It is sharp, if the camera is
    /// on the surveyed path.
    float rigid = 0;
    /// The mean squared cosine of coarse patches, each at its own best shift. It survives a step aside.
    float flexible = 0;
    int shift_pixels = 0;  ///< How far right the view's picture lies in the frame.
  };

  /// Coarse cells as one plane for each channel, with a margin of zeros so that a shift is an offset.
  struct Coarse {
    static constexpr int kAcross = 7, kDown = 2;  ///< The largest shifts tried, in cells.

    Size size;
    int stride = 0, plane = 0, first = 0;
    std::vector<float> values;
    std::vector<float> inverse_norms;  ///< Of the patch around each cell.
  };

  PatchMatcher(const SketchShape& shape, std::vector<int8_t> frame);

  /// Tries shifts around `shift_pixels`, which only a canvas that wraps needs. Costs about 15 µs.
  Result Compare(std::span<const int8_t> view, int shift_pixels = 0) const;

  /// The rigid score at one shift, for a fiftieth of that.
  float Glance(std::span<const int8_t> view, int shift_pixels) const;

 private:
  Coarse Unpack(std::span<const int8_t> sketch, int shift) const;
  float RigidCosine(const int8_t* view, int shift) const;

  SketchShape shape_;
  std::vector<int8_t> frame_;
  Coarse coarse_;
  float fine_energy_;
};

}  // namespace bearings
