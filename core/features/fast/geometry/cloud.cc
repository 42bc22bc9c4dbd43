#include "core/features/fast/geometry/cloud.h"

#include <algorithm>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {

std::array<float, 9> Eye::Rotation() const {
  const auto yaw = static_cast<float>(pose.yaw), p = static_cast<float>(pitch), r = static_cast<float>(roll);
  const float cy = std::cos(yaw), sy = std::sin(yaw), cp = std::cos(p), sp = std::sin(p), cr = std::cos(r),
              sr = std::sin(r);
  return {cy * cp,
          cy * sp * sr - sy * cr,
          cy * sp * cr + sy * sr,  //
          sy * cp,
          sy * sp * sr + cy * cr,
          sy * sp * cr - cy * sr,  //
          -sp,
          cp * sr,
          cp * cr};
}

void Cloud::Append(std::span<const Point> points, const CanvasShape& shape, const Eye& eye) {
  if (count_ == 0) origin_ = eye.pose;
  const int needed = count_ + PaddedCount(static_cast<int>(points.size())) + kMaxLanes;
  if (needed > capacity_) {
    const int capacity = PaddedCount(2 * needed);
    std::unique_ptr<float[]> values(new float[static_cast<size_t>(kFields) * capacity]);
    for (int field = 0; field < kFields && count_ > 0; ++field)
      std::copy_n((*this)[Field(field)], count_, &values[field * capacity]);
    values_ = std::move(values);
    capacity_ = capacity;
  }
  UnpackPoints(points, shape, eye, *this);
  count_ += static_cast<int>(points.size());
  for (int field = 0; field < kFields; ++field) std::fill_n((*this)[Field(field)] + count_, kMaxLanes, 0.0F);
}

EyeFromCloud::EyeFromCloud(const Eye& eye, const Cloud& cloud)
    : position{static_cast<float>(eye.pose.x - cloud.origin().x),
               static_cast<float>(eye.pose.y - cloud.origin().y), static_cast<float>(eye.height)} {
  const std::array<float, 9> map_from_eye = eye.Rotation();
  for (int i = 0; i < 9; ++i) rotation[i] = map_from_eye[i % 3 * 3 + i / 3];
}

}  // namespace bearings
