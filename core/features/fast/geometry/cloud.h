#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "core/formats/camera.h"
#include "core/formats/pose.h"
#include "core/image/canvas.h"

namespace bearings {

/// Where a camera's centre is and which way its canvas faces. Pitch and roll are the small wobble that is
/// left once the mount has been taken out.
struct Eye {
  Pose2 pose;
  double pitch = 0, roll = 0;
  double height = 0;  ///< Above the first survey's camera.

  /// map_from_eye, row by row.
  std::array<float, 9> Rotation() const;
};

/// robot_from_eye.
inline Pose2 EyeOnRobot(const Camera& camera) {
  const Mount mount = camera.mount.value_or(Mount{});
  return {mount.x, mount.y, mount.yaw};
}

/// How far a camera is above another; 0 unless both heights are known. No camera is at a height of 0.
inline double HeightAbove(const Camera& camera, const Camera& other) {
  const double ours = camera.mount.value_or(Mount{}).z, theirs = other.mount.value_or(Mount{}).z;
  return ours != 0 && theirs != 0 ? ours - theirs : 0;
}

/// What a contrast image looks like at one spot: its value and its slopes, in bytes and bytes a pixel.
struct Look {
  int8_t value = 0, across = 0, down = 0;

  /// At the corner between pixels (x, y) and (x + 1, y + 1); zero if the camera does not see all four.
  static Look AtCorner(const ContrastImage& image, int x, int y) {
    if (y + 1 >= image.size.height) return {};
    const int a = image.At(x, y), b = image.At(x + 1, y), c = image.At(x, y + 1), d = image.At(x + 1, y + 1);
    if (std::min({a, b, c, d}) == ContrastImage::kUnseen) return {};
    const auto byte = [](int value) { return static_cast<int8_t>(std::clamp(value, -127, 127)); };
    return {byte((a + b + c + d) / 4), byte((b + d - a - c) / 2), byte((c + d - a - b) / 2)};
  }

  int Steepness() const { return across * across + down * down; }
};

/// A spot in a stored view whose distance is known.
struct Point {
  static constexpr float kInverseRangeUnit = 1.0F / 16384;

  static constexpr int kRarest = 15;

  uint16_t column : 12 = 0;
  /// How little of the picture around it also fits at other places in the map, from 0 to kRarest.
  uint16_t rarity : 4 = kRarest;
  uint16_t inverse_range = 0;
  uint8_t row = 0;
  Look look;

  /// At the corner of pixel (x, y), infinitely far away.
  static Point At(const ContrastImage& image, int x, int y) {
    return {.column = static_cast<uint16_t>(x),
            .row = static_cast<uint8_t>(y),
            .look = Look::AtCorner(image, x, y)};
  }
};

/// Points in homogeneous coordinates, each (direction, inverse range), so that the horizon is no special
/// case. The axes are the map's and the origin is near the points. The arrays are padded for vector loops.
class Cloud {
 public:
  /// Adds the points that `eye` saw, on a canvas of that level's shape.
  void Append(std::span<const Point> points, const CanvasShape& shape, const Eye& eye);

  const Pose2& origin() const { return origin_; }
  int count() const { return count_; }
  int padded_count() const { return PaddedCount(count_); }

  enum Field { kX, kY, kZ, kW, kValue, kAcross, kDown, kRarity, kFields };
  const float* operator[](Field field) const { return &values_[static_cast<size_t>(field) * capacity_]; }
  float* operator[](Field field) { return &values_[static_cast<size_t>(field) * capacity_]; }

 private:
  Pose2 origin_;
  int count_ = 0, capacity_ = 0;
  std::unique_ptr<float[]> values_;
};

/// Takes a cloud's points to an eye's axes: p' = rotation * (p - w * position).
struct EyeFromCloud {
  EyeFromCloud(const Eye& eye, const Cloud& cloud);

  std::array<float, 9> rotation{};
  std::array<float, 3> position{};
};

}  // namespace bearings
