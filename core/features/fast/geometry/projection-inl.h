// The projection that all the geometry kernels share. They include this once for each instruction set.
#if defined(BEARINGS_GEOMETRY_PROJECTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BEARINGS_GEOMETRY_PROJECTION_INL_H
#undef BEARINGS_GEOMETRY_PROJECTION_INL_H
#else
#define BEARINGS_GEOMETRY_PROJECTION_INL_H
#endif

#include "core/features/fast/geometry/cloud.h"
#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {

/// Some points of a cloud as an eye sees them.
struct Projected {
  Floats x, y, z, w;
  Floats flat, range;  ///< The lengths of (x, y) and of (x, y, z).
  Floats rise;         ///< 2 tan(elevation / 2).
  Floats column, row;
};

/// All of a projection but the column and the row.
HWY_INLINE void Transform(const Cloud& cloud, int first, const EyeFromCloud& eye, Projected& p) {
  p.w = Load(cloud[Cloud::kW] + first);
  const Floats x = hn::NegMulAdd(p.w, All(eye.position[0]), Load(cloud[Cloud::kX] + first));
  const Floats y = hn::NegMulAdd(p.w, All(eye.position[1]), Load(cloud[Cloud::kY] + first));
  const Floats z = hn::NegMulAdd(p.w, All(eye.position[2]), Load(cloud[Cloud::kZ] + first));
  const std::array<float, 9>& r = eye.rotation;
  p.x = hn::MulAdd(All(r[0]), x, hn::MulAdd(All(r[1]), y, All(r[2]) * z));
  p.y = hn::MulAdd(All(r[3]), x, hn::MulAdd(All(r[4]), y, All(r[5]) * z));
  p.z = hn::MulAdd(All(r[6]), x, hn::MulAdd(All(r[7]), y, All(r[8]) * z));
  const Floats flat_squared = hn::MulAdd(p.x, p.x, hn::MulAdd(p.y, p.y, All(1e-6F)));
  p.flat = hn::Sqrt(flat_squared);
  p.range = hn::Sqrt(hn::MulAdd(p.z, p.z, flat_squared));
}

HWY_INLINE void Land(const CanvasShape& shape, Projected& p) {
  p.rise = (p.z + p.z) / (p.range + p.flat);
  p.column = hn::NegMulAdd(All(shape.pixels_per_rad), Atan2(p.y, p.x), All(shape.centre_column));
  p.row = hn::NegMulAdd(All(shape.pixels_per_rad), p.rise, All(shape.horizon_row));
}

/// From a point to its pixel is one long chain of square roots, divisions and loads. Taken a stage at a time
/// over this many vectors, the chains overlap.
inline constexpr int kBatch = 8;

/// Projects the points from `first` on, and returns how many vectors that filled.
HWY_INLINE int ProjectBatch(const Cloud& cloud, int first, int end, const EyeFromCloud& eye,
                            const CanvasShape& shape, Projected* batch) {
  const int count = std::min(kBatch, (end - first + kLanes - 1) / kLanes);
  for (int i = 0; i < count; ++i) Transform(cloud, first + i * kLanes, eye, batch[i]);
  for (int i = 0; i < count; ++i) Land(shape, batch[i]);
  return count;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
