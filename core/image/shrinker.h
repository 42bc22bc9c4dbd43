#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/image/grey_image.h"

namespace bearings {

/// The bytes of a pixel, and each one's share of its brightness, in 256ths.
struct PixelLayout {
  int bytes = 1;
  std::array<uint16_t, 3> weights{};
};

// The weights are BT.601's, as in JPEG, so every format gives the same grey.
inline constexpr PixelLayout kGreyPixels{1, {256}};
inline constexpr PixelLayout kRgbPixels{3, {77, 150, 29}};

/// Turns rows of pixels into a grey image, smaller by a whole factor, with a box filter.
///
/// Rows are first added up byte by byte, which vectorises whatever the layout, so only one row in `factor`
/// pays for the conversion to grey.
class Shrinker {
 public:
  /// Takes the largest factor that CanShrink allows.
  Shrinker(Size size, PixelLayout layout, Size at_least);

  /// Call it once for each row, from the top.
  void AddRow(const uint8_t* row);

  GreyImage Finish() && { return std::move(image_); }

 private:
  template <int kBytes>
  void Add(const uint8_t* row);

  PixelLayout layout_;
  int factor_;
  int rows_ = 0;
  std::vector<uint16_t> sums_;
  GreyImage image_;
};

}  // namespace bearings
