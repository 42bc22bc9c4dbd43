// Helpers for files of Highway kernels, which include this once for each instruction set.
#if defined(BEARINGS_CORE_IMAGE_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BEARINGS_CORE_IMAGE_VECTOR_INL_H
#undef BEARINGS_CORE_IMAGE_VECTOR_INL_H
#else
#define BEARINGS_CORE_IMAGE_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <numbers>

#include "core/image/plane.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMaxLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr FloatTag kFloat;
inline constexpr IntTag kInt;
inline constexpr int kLanes = hn::MaxLanes(kFloat);

HWY_INLINE Floats All(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Floats Load(const float* from) { return hn::LoadU(kFloat, from); }
HWY_INLINE void Store(Floats values, float* to) { hn::StoreU(values, kFloat, to); }
HWY_INLINE float Total(Floats values) { return hn::GetLane(hn::SumOfLanes(kFloat, values)); }
HWY_INLINE Floats Clamp(Floats values, float least, float most) {
  return hn::Min(hn::Max(values, All(least)), All(most));
}
HWY_INLINE Floats Mix(Floats a, Floats b, Floats share_of_b) { return hn::MulAdd(b - a, share_of_b, a); }

/// One of the four signed bytes in each lane.
template <int kByte>
HWY_INLINE Floats SignedByte(Ints lanes) {
  return hn::ConvertTo(kFloat, hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kByte>(lanes)));
}

/// The arctangent of y / x in -π..π, to 1e-4 radians (Abramowitz and Stegun 4.4.47).
HWY_INLINE Floats Atan2(Floats y, Floats x) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const Floats abs_x = hn::Abs(x), abs_y = hn::Abs(y);
  const Floats t = hn::Min(abs_x, abs_y) / hn::Max(hn::Max(abs_x, abs_y), All(1e-20F)), t2 = t * t;
  Floats angle = hn::MulAdd(t2, All(0.0208351F), All(-0.0851330F));
  angle = hn::MulAdd(t2, angle, All(0.1801410F));
  angle = hn::MulAdd(t2, angle, All(-0.3302995F));
  angle = t * hn::MulAdd(t2, angle, All(0.9998660F));
  angle = hn::IfThenElse(abs_y > abs_x, All(kPi / 2) - angle, angle);
  return hn::CopySign(hn::IfThenElse(x < All(0), All(kPi) - angle, angle), y);
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
