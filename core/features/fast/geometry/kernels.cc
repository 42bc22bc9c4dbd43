#include "core/features/fast/geometry/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/geometry/kernels.cc"
#include <hwy/foreach_target.h>

#include "core/features/fast/geometry/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

/// Slopes are smaller than values in a smooth image. This weight on their squares evens that out.
constexpr float kSlopeWeight = 3;

/// The image's look where some points land.
struct Sampled {
  Floats value, across, down;
  hn::Mask<FloatTag> seen;
};

/// Calls visit(first, projected, sampled) for each vector of points up to `end`.
template <typename Visit>
HWY_INLINE void ForEachSample(const Cloud& cloud, int end, const Eye& eye, const Target& target,
                              Visit visit) {
  const EyeFromCloud eye_from_cloud(eye, cloud);
  const ContrastImage& image = target.image;
  Projected batch[kBatch];
  Ints fours[kBatch];
  Floats rights[kBatch], lowers[kBatch];
  for (int start = 0; start < end; start += kBatch * kLanes) {
    const int count = ProjectBatch(cloud, start, end, eye_from_cloud, target.shape, batch);
    for (int i = 0; i < count; ++i) {
      // Points beyond the image are held on its border, which is unseen.
      const Floats x = Clamp(batch[i].column + All(1), 0, image.size.width + 0.99F);
      const Floats y = Clamp(batch[i].row + All(1), 0, image.size.height + 0.99F);
      const Ints left = hn::ConvertTo(kInt, x), top = hn::ConvertTo(kInt, y);
      const Ints offset = hn::ShiftLeft<1>(top * hn::Set(kInt, image.stride) + left);
      fours[i] = hn::GatherOffset(kInt, reinterpret_cast<const int32_t*>(image.pairs.data()), offset);
      rights[i] = x - hn::ConvertTo(kFloat, left);
      lowers[i] = y - hn::ConvertTo(kFloat, top);
    }
    for (int i = 0; i < count; ++i) {
      const int first = start + i * kLanes;
      const Floats a = SignedByte<0>(fours[i]), c = SignedByte<1>(fours[i]), b = SignedByte<2>(fours[i]),
                   d = SignedByte<3>(fours[i]);
      const Floats on_left = Mix(a, c, lowers[i]), on_right = Mix(b, d, lowers[i]);
      const auto seen = hn::Min(hn::Min(a, b), hn::Min(c, d)) > All(ContrastImage::kUnseen);
      visit(first, batch[i],
            Sampled{Mix(on_left, on_right, rights[i]), on_right - on_left, Mix(c - a, d - b, rights[i]),
                    hn::And(seen, hn::Iota(kFloat, 0) < All(cloud.count() - first))});
    }
  }
}

}  // namespace

NormalEquations Linearize(const Cloud& cloud, const Eye& eye, const Target& target) {
  constexpr int kUnknowns = NormalEquations::kUnknowns;
  // A point whose look is this far off has a quarter of the weight.
  constexpr float kOutlier = 1.4F * ContrastImage::kUnit;
  Floats hessian[kUnknowns][kUnknowns], gradient[kUnknowns];
  for (int i = 0; i < kUnknowns; ++i) {
    gradient[i] = All(0);
    for (int j = 0; j <= i; ++j) hessian[i][j] = All(0);
  }
  ForEachSample(
      cloud, cloud.count(), eye, target, [&](int first, const Projected& p, const Sampled& image) HWY_ATTR {
        const Floats own_across = Load(cloud[Cloud::kAcross] + first),
                     own_down = Load(cloud[Cloud::kDown] + first);
        const Floats residual = image.value - Load(cloud[Cloud::kValue] + first);
        const Floats off_across = image.across - own_across, off_down = image.down - own_down;
        const Floats off =
            hn::MulAdd(All(kSlopeWeight), off_across * off_across + off_down * off_down, residual * residual);
        const Floats doubt = hn::MulAdd(off, All(1 / (kOutlier * kOutlier)), All(1));
        const Floats weight = hn::IfThenElseZero(image.seen, All(1) / (doubt * doubt));

        // The mean of both slopes converges from further away than either (efficient second-order
        // minimization).
        const Floats scale = All(-target.shape.pixels_per_rad / 2);
        const Floats per_flat = All(1) / p.flat;
        const Floats by_azimuth = scale * (image.across + own_across) * per_flat * per_flat;
        const Floats by_elevation = scale * (image.down + own_down) *
                                    hn::MulAdd(p.rise * p.rise, All(0.25F), All(1)) / (p.range * p.range);
        const Floats inward = by_elevation * p.z * per_flat;
        const Floats gx = hn::Neg(hn::MulAdd(by_azimuth, p.y, inward * p.x));
        const Floats gy = hn::MulSub(by_azimuth, p.x, inward * p.y), gz = by_elevation * p.flat;
        const Floats jacobian[kUnknowns] = {hn::Neg(p.w * gx), hn::Neg(p.w * gy),
                                            hn::MulSub(gx, p.y, gy * p.x), hn::MulSub(gz, p.x, gx * p.z),
                                            hn::MulSub(gy, p.z, gz * p.y)};
        for (int i = 0; i < kUnknowns; ++i) {
          const Floats weighted = weight * jacobian[i];
          gradient[i] = hn::MulAdd(weighted, residual, gradient[i]);
          for (int j = 0; j <= i; ++j) hessian[i][j] = hn::MulAdd(weighted, jacobian[j], hessian[i][j]);
        }
      });
  NormalEquations equations;
  for (int i = 0; i < kUnknowns; ++i) {
    equations.gradient[i] = Total(gradient[i]);
    for (int j = 0; j <= i; ++j) {
      equations.hessian[i * kUnknowns + j] = equations.hessian[j * kUnknowns + i] = Total(hessian[i][j]);
    }
  }
  return equations;
}

void Compare(const Cloud& cloud, const Eye& eye, const Target& target, Comparison& out) {
  for (std::vector<float>* values : {&out.product, &out.energy, &out.column, &out.row})
    values->resize(cloud.padded_count());
  ForEachSample(
      cloud, cloud.padded_count(), eye, target,
      [&](int first, const Projected& p, const Sampled& image) HWY_ATTR {
        const Floats value = Load(cloud[Cloud::kValue] + first), across = Load(cloud[Cloud::kAcross] + first),
                     down = Load(cloud[Cloud::kDown] + first);
        const Floats product =
            hn::MulAdd(All(kSlopeWeight), across * image.across + down * image.down, value * image.value);
        const Floats slopes =
            across * across + down * down + image.across * image.across + image.down * image.down;
        const Floats energy =
            hn::MulAdd(All(kSlopeWeight), slopes, value * value + image.value * image.value);
        Store(hn::IfThenElseZero(image.seen, product), &out.product[first]);
        Store(hn::IfThenElseZero(image.seen, hn::MulAdd(energy, All(0.5F), All(1))), &out.energy[first]);
        Store(p.column, &out.column[first]);
        Store(p.row, &out.row[first]);
      });
}

void UnpackPoints(std::span<const Point> points, const CanvasShape& shape, const Eye& eye, Cloud& cloud) {
  static_assert(sizeof(Point) == 8 && offsetof(Point, inverse_range) == 2 && offsetof(Point, row) == 4);
  const std::array<float, 9> r = eye.Rotation();
  const Floats east = All(eye.pose.x - cloud.origin().x), north = All(eye.pose.y - cloud.origin().y);
  const int count = static_cast<int>(points.size());
  for (int first = 0; first < count; first += kLanes) {
    Point last[kLanes];
    const Point* from = &points[first];
    if (first + kLanes > count) from = std::copy(from, from + count - first, last) - (count - first);
    Ints low, high;
    hn::LoadInterleaved2(kInt, reinterpret_cast<const int32_t*>(from), low, high);
    const Floats column = hn::ConvertTo(kFloat, low & hn::Set(kInt, 0xFFF));
    const Floats w = hn::ConvertTo(kFloat, hn::ShiftRight<16>(low) & hn::Set(kInt, 0xFFFF)) *
                     All(Point::kInverseRangeUnit);
    const Floats row = hn::ConvertTo(kFloat, high & hn::Set(kInt, 0xFF));

    // The tangents of half the azimuth and half the elevation give their sines and cosines without a series.
    // Near ±180° the first is too large, so it comes from Lambert's fraction as a ratio, s / c.
    const Floats a = Clamp((All(shape.centre_column - 0.5F) - column) * All(0.5F / shape.pixels_per_rad), -2,
                           2),
                 a2 = a * a;
    const Floats s = a * hn::MulAdd(a2, a2 - All(105), All(945));
    const Floats c = hn::MulAdd(a2, hn::MulSub(a2, All(15), All(420)), All(945));
    const Floats t = (All(shape.horizon_row - 0.5F) - row) * All(0.5F / shape.pixels_per_rad);
    const Floats per_length = All(1) / hn::MulAdd(t, t, All(1)), z = (t + t) * per_length;
    const Floats flat = hn::NegMulAdd(t, t, All(1)) * per_length / hn::MulAdd(s, s, c * c);
    const Floats x = flat * hn::MulSub(c, c, s * s), y = flat * (s + s) * c;

    const int at = cloud.count() + first;
    Store(hn::MulAdd(All(r[0]), x, hn::MulAdd(All(r[1]), y, hn::MulAdd(All(r[2]), z, w * east))),
          cloud[Cloud::kX] + at);
    Store(hn::MulAdd(All(r[3]), x, hn::MulAdd(All(r[4]), y, hn::MulAdd(All(r[5]), z, w * north))),
          cloud[Cloud::kY] + at);
    Store(hn::MulAdd(All(r[6]), x, hn::MulAdd(All(r[7]), y, hn::MulAdd(All(r[8]), z, w * All(eye.height)))),
          cloud[Cloud::kZ] + at);
    Store(w, cloud[Cloud::kW] + at);
    Store(hn::ConvertTo(kFloat, low & hn::Set(kInt, 0xF000)) * All(1.0F / (Point::kRarest << 12)),
          cloud[Cloud::kRarity] + at);
    Store(SignedByte<1>(high), cloud[Cloud::kValue] + at);
    Store(SignedByte<2>(high), cloud[Cloud::kAcross] + at);
    Store(SignedByte<3>(high), cloud[Cloud::kDown] + at);
  }
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(Linearize);
HWY_EXPORT(Compare);
HWY_EXPORT(UnpackPoints);

NormalEquations Linearize(const Cloud& cloud, const Eye& eye, const Target& target) {
  return HWY_DYNAMIC_DISPATCH(Linearize)(cloud, eye, target);
}

void Compare(const Cloud& cloud, const Eye& eye, const Target& target, Comparison& out) {
  HWY_DYNAMIC_DISPATCH(Compare)(cloud, eye, target, out);
}

void UnpackPoints(std::span<const Point> points, const CanvasShape& shape, const Eye& eye, Cloud& cloud) {
  HWY_DYNAMIC_DISPATCH(UnpackPoints)(points, shape, eye, cloud);
}

}  // namespace bearings
#endif
