#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/formats/camera.h"

namespace bearings {

/// Vector loops take this many floats at most, and arrays are padded to a multiple of it.
inline constexpr int kMaxLanes = 16;

constexpr int PaddedCount(int count) { return (count + kMaxLanes - 1) / kMaxLanes * kMaxLanes; }

/// A float image for vector code. Each row has kMaxLanes / 2 spare values on either side, so that a loop may
/// run past its ends. Pixels start undefined; whoever writes a plane writes PaddedCount(width) a row.
class Plane {
 public:
  Plane() = default;
  /// `wraps` says that the last column lies beside the first.
  Plane(Size size, bool wraps)
      : size_(size),
        wraps_(wraps),
        stride_(PaddedCount(size.width) + kMaxLanes),
        values_(new float[static_cast<size_t>(stride_) * size.height + 3 * kMaxLanes]) {
    constexpr size_t kCacheLine = 64;
    void* start = values_.get() + kMaxLanes;
    size_t space = 2 * kCacheLine;
    first_ = static_cast<float*>(std::align(kCacheLine, 1, start, space));
  }

  Size size() const { return size_; }
  bool wraps() const { return wraps_; }
  float* Row(int y) { return first_ + static_cast<ptrdiff_t>(y) * stride_; }
  const float* Row(int y) const { return first_ + static_cast<ptrdiff_t>(y) * stride_; }

 private:
  Size size_;
  bool wraps_ = false;
  int stride_ = 0;
  std::unique_ptr<float[]> values_;
  float* first_ = nullptr;
};

/// Local contrast as signed bytes, laid out so that one 32-bit load gives the four pixels around a point.
/// It has a border of one pixel: entry (x + 1, y + 1) holds pixel (x, y) and, above that, pixel (x, y + 1).
struct ContrastImage {
  static constexpr int kUnit = 40;      ///< The byte for one local standard deviation.
  static constexpr int kUnseen = -128;  ///< The byte for what the camera does not see.

  Size size;
  int stride = 0;
  std::vector<uint16_t> pairs;

  int At(int x, int y) const { return static_cast<int8_t>(pairs[(y + 1) * stride + x + 1] & 0xFF); }
};

}  // namespace bearings
