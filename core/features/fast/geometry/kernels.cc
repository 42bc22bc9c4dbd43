#include "core/features/fast/geometry/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/geometry/kernels.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

/// Slopes are smaller than values in a smooth image. This weight on their squares evens that out.
constexpr float kSlopeWeight = 2;

/// Some points of a cloud as an eye sees them.
struct Projected {
  Floats x, y, z, w;
  Floats flat, range;  ///< The lengths of (x, y) and of (x, y, z).
  Floats rise;         ///< 2 tan(elevation / 2).
  Floats column, row;
};

HWY_INLINE Projected ProjectPoints(const Cloud& cloud, int first, const EyeFromCloud& eye,
                                   const CanvasShape& shape) {
  Projected p;
  p.w = Load(&cloud.w[first]);
  const Floats x = hn::NegMulAdd(p.w, All(eye.position[0]), Load(&cloud.x[first]));
  const Floats y = hn::NegMulAdd(p.w, All(eye.position[1]), Load(&cloud.y[first]));
  const Floats z = hn::NegMulAdd(p.w, All(eye.position[2]), Load(&cloud.z[first]));
  const std::array<float, 9>& r = eye.rotation;
  p.x = hn::MulAdd(All(r[0]), x, hn::MulAdd(All(r[1]), y, All(r[2]) * z));
  p.y = hn::MulAdd(All(r[3]), x, hn::MulAdd(All(r[4]), y, All(r[5]) * z));
  p.z = hn::MulAdd(All(r[6]), x, hn::MulAdd(All(r[7]), y, All(r[8]) * z));
  const Floats flat_squared = hn::MulAdd(p.x, p.x, hn::MulAdd(p.y, p.y, All(1e-6F)));
  p.flat = hn::Sqrt(flat_squared);
  p.range = hn::Sqrt(hn::MulAdd(p.z, p.z, flat_squared));
  p.rise = (p.z + p.z) / (p.range + p.flat);
  p.column = hn::NegMulAdd(All(shape.pixels_per_rad), Atan2(p.y, p.x), All(shape.centre_column));
  p.row = hn::NegMulAdd(All(shape.pixels_per_rad), p.rise, All(shape.horizon_row));
  return p;
}

/// The image's look where some points land.
struct Sampled {
  Floats value, across, down;
  hn::Mask<FloatTag> seen;
};

HWY_INLINE Sampled Sample(const ContrastImage& image, const Projected& p, int points_left) {
  // Points beyond the image are held on its border, which is unseen.
  const Floats x = Clamp(p.column + All(1), 0, image.size.width + 0.99F);
  const Floats y = Clamp(p.row + All(1), 0, image.size.height + 0.99F);
  const Ints left = hn::ConvertTo(kInt, x), top = hn::ConvertTo(kInt, y);
  const Ints offset = hn::ShiftLeft<1>(top * hn::Set(kInt, image.stride) + left);
  const Ints four = hn::GatherOffset(kInt, reinterpret_cast<const int32_t*>(image.pairs.data()), offset);
  const Floats a = SignedByte<0>(four), c = SignedByte<1>(four), b = SignedByte<2>(four),
               d = SignedByte<3>(four);
  const Floats right = x - hn::ConvertTo(kFloat, left), lower = y - hn::ConvertTo(kFloat, top);
  const Floats on_left = Mix(a, c, lower), on_right = Mix(b, d, lower);
  const auto seen = hn::Min(hn::Min(a, b), hn::Min(c, d)) > All(ContrastImage::kUnseen);
  return {Mix(on_left, on_right, right), on_right - on_left, Mix(c - a, d - b, right),
          hn::And(seen, hn::Iota(kFloat, 0) < All(points_left))};
}

}  // namespace

NormalEquations Linearize(const Cloud& cloud, const Eye& eye, const Target& target) {
  constexpr int kUnknowns = NormalEquations::kUnknowns;
  // A point whose look is this far off has a quarter of the weight.
  const float kOutlier = 1.2F * ContrastImage::kUnit;
  const EyeFromCloud eye_from_cloud(eye, cloud);
  Floats hessian[kUnknowns][kUnknowns], gradient[kUnknowns];
  for (int i = 0; i < kUnknowns; ++i) {
    gradient[i] = All(0);
    for (int j = 0; j <= i; ++j) hessian[i][j] = All(0);
  }
  for (int first = 0; first < cloud.count; first += kLanes) {
    const Projected p = ProjectPoints(cloud, first, eye_from_cloud, target.shape);
    const Sampled image = Sample(target.image, p, cloud.count - first);
    const Floats own_across = Load(&cloud.across[first]), own_down = Load(&cloud.down[first]);
    const Floats residual = image.value - Load(&cloud.value[first]);
    const Floats off_across = image.across - own_across, off_down = image.down - own_down;
    const Floats off =
        hn::MulAdd(All(kSlopeWeight), off_across * off_across + off_down * off_down, residual * residual);
    const Floats doubt = hn::MulAdd(off, All(1 / (kOutlier * kOutlier)), All(1));
    const Floats weight = hn::IfThenElseZero(image.seen, All(1) / (doubt * doubt));

    // The mean of both slopes converges from further away than either (efficient second-order minimization).
    const Floats scale = All(-target.shape.pixels_per_rad / 2);
    const Floats per_flat = All(1) / p.flat;
    const Floats by_azimuth = scale * (image.across + own_across) * per_flat * per_flat;
    const Floats by_elevation = scale * (image.down + own_down) *
                                hn::MulAdd(p.rise * p.rise, All(0.25F), All(1)) / (p.range * p.range);
    const Floats inward = by_elevation * p.z * per_flat;
    const Floats gx = hn::Neg(hn::MulAdd(by_azimuth, p.y, inward * p.x));
    const Floats gy = hn::MulSub(by_azimuth, p.x, inward * p.y), gz = by_elevation * p.flat;
    const Floats jacobian[kUnknowns] = {hn::Neg(p.w * gx), hn::Neg(p.w * gy), hn::MulSub(gx, p.y, gy * p.x),
                                        hn::MulSub(gz, p.x, gx * p.z), hn::MulSub(gy, p.z, gz * p.y)};
    for (int i = 0; i < kUnknowns; ++i) {
      const Floats weighted = weight * jacobian[i];
      gradient[i] = hn::MulAdd(weighted, residual, gradient[i]);
      for (int j = 0; j <= i; ++j) hessian[i][j] = hn::MulAdd(weighted, jacobian[j], hessian[i][j]);
    }
  }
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
  const EyeFromCloud eye_from_cloud(eye, cloud);
  for (std::vector<float>* values : {&out.product, &out.energy, &out.column, &out.row})
    values->resize(cloud.padded_count());
  for (int first = 0; first < cloud.padded_count(); first += kLanes) {
    const Projected p = ProjectPoints(cloud, first, eye_from_cloud, target.shape);
    const Sampled image = Sample(target.image, p, cloud.count - first);
    const Floats value = Load(&cloud.value[first]), across = Load(&cloud.across[first]),
                 down = Load(&cloud.down[first]);
    const Floats product =
        hn::MulAdd(All(kSlopeWeight), across * image.across + down * image.down, value * image.value);
    const Floats slopes =
        across * across + down * down + image.across * image.across + image.down * image.down;
    const Floats energy = hn::MulAdd(All(kSlopeWeight), slopes, value * value + image.value * image.value);
    Store(hn::IfThenElseZero(image.seen, product), &out.product[first]);
    Store(hn::IfThenElseZero(image.seen, hn::MulAdd(energy, All(0.5F), All(1))), &out.energy[first]);
    Store(p.column, &out.column[first]);
    Store(p.row, &out.row[first]);
  }
}

float MeanColumn(const Cloud& cloud, const EyeFromCloud& eye, const CanvasShape& shape) {
  Floats sum = All(0);
  for (int first = 0; first < cloud.count; first += kLanes) {
    sum += hn::IfThenElseZero(hn::Iota(kFloat, first) < All(cloud.count),
                              ProjectPoints(cloud, first, eye, shape).column);
  }
  return Total(sum) / std::max(1, cloud.count);
}

TurnScores ScoreTurns(const Cloud& cloud, const std::vector<int32_t>& planes, const EyeFromCloud& eye,
                      const SlopeResponses& responses, float mean_column) {
  constexpr int kTurns = SlopeResponses::kTurns, kMostPoints = 256;
  const CanvasShape& shape = responses.shape;
  HWY_ALIGN float columns[kMostPoints];
  HWY_ALIGN int32_t offsets[kMostPoints];
  Floats column_sum = All(0);
  for (int first = 0; first < cloud.count; first += kLanes) {
    const Projected p = ProjectPoints(cloud, first, eye, shape);
    column_sum += hn::IfThenElseZero(hn::Iota(kFloat, first) < All(cloud.count), p.column);
    Store(p.column, columns + first);
    const Ints row = hn::NearestInt(Clamp(p.row + All(1), 0, shape.height + 1));
    hn::StoreU(hn::LoadU(kInt, &planes[first]) + row * hn::Set(kInt, responses.stride), kInt,
               offsets + first);
  }
  TurnScores scores;
  // A step looks like a turn only to a camera that does not see all round.
  const float drift = shape.wraps ? 0 : mean_column - Total(column_sum) / cloud.count;
  scores.first_shift = static_cast<int>(std::lround(drift)) - kTurns / 2;
  for (int first = 0; first < cloud.count; first += kLanes) {
    const Floats column =
        Clamp(Load(columns + first) + All(scores.first_shift + kTurns), 0, shape.width + kTurns);
    hn::StoreU(hn::LoadU(kInt, offsets + first) + hn::NearestInt(column), kInt, offsets + first);
  }
  const hn::CappedTag<int16_t, kTurns> wide;
  const hn::Rebind<int8_t, decltype(wide)> narrow;
  for (size_t turn = 0; turn < kTurns; turn += hn::Lanes(wide)) {
    auto sum = hn::Zero(wide);
    const int8_t* values = responses.values.data() + turn;
    for (int i = 0; i < cloud.count; ++i) sum += hn::PromoteTo(wide, hn::LoadU(narrow, values + offsets[i]));
    hn::StoreU(sum, wide, &scores.sums[turn]);
  }
  return scores;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(Linearize);
HWY_EXPORT(Compare);
HWY_EXPORT(MeanColumn);
HWY_EXPORT(ScoreTurns);

NormalEquations Linearize(const Cloud& cloud, const Eye& eye, const Target& target) {
  return HWY_DYNAMIC_DISPATCH(Linearize)(cloud, eye, target);
}

void Compare(const Cloud& cloud, const Eye& eye, const Target& target, Comparison& out) {
  HWY_DYNAMIC_DISPATCH(Compare)(cloud, eye, target, out);
}

float MeanColumn(const Cloud& cloud, const EyeFromCloud& eye, const CanvasShape& shape) {
  return HWY_DYNAMIC_DISPATCH(MeanColumn)(cloud, eye, shape);
}

TurnScores ScoreTurns(const Cloud& cloud, const std::vector<int32_t>& planes, const EyeFromCloud& eye,
                      const SlopeResponses& responses, float mean_column) {
  return HWY_DYNAMIC_DISPATCH(ScoreTurns)(cloud, planes, eye, responses, mean_column);
}

}  // namespace bearings
#endif
