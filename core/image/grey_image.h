#pragma once

#include <cstdint>
#include <vector>

#include "core/formats/camera.h"

namespace bearings {

/// Eight-bit brightness, row after row with no padding.
struct GreyImage {
  Size size;
  std::vector<uint8_t> pixels;

  GreyImage() = default;
  explicit GreyImage(Size size) : size(size), pixels(static_cast<size_t>(size.width) * size.height) {}

  uint8_t* Row(int y) { return pixels.data() + static_cast<size_t>(y) * size.width; }
  const uint8_t* Row(int y) const { return pixels.data() + static_cast<size_t>(y) * size.width; }
};

}  // namespace bearings
