#include "core/features/fast/appearance/patch_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/appearance/patch_kernels.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

using Coarse = PatchMatcher::Coarse;

/// Sums over channels the products of each cell of `a` with the cell of `b` that is `offset` before it.
HWY_INLINE void CellProducts(const Coarse& a, const Coarse& b, int offset, float* products) {
  const int end = a.first + a.size.height * a.stride;
  for (int i = a.first; i < end; i += kLanes) {
    Floats sum = All(0);
    for (int o = 0; o < SketchShape::kCoarseChannels; ++o) {
      sum = hn::MulAdd(Load(&a.values[o * a.plane + i]), Load(&b.values[o * a.plane + i - offset]), sum);
    }
    Store(sum, products + i);
  }
}

/// The sum over a patch of 3x3 cells.
HWY_INLINE Floats PatchSum(const float* centre, int stride) {
  Floats sum = All(0);
  for (const float* row : {centre - stride, centre, centre + stride})
    sum += Load(row - 1) + Load(row) + Load(row + 1);
  return sum;
}

}  // namespace

void MeasurePatches(Coarse& cells) {
  constexpr float kFaint = 300.0F;  // A patch with less energy than this says little.
  std::vector<float> squares(cells.plane);
  CellProducts(cells, cells, 0, squares.data());
  cells.inverse_norms.assign(cells.plane, 0);
  for (int i = cells.first; i < cells.first + cells.size.height * cells.stride; i += kLanes) {
    const Floats inverse = All(1) / hn::Sqrt(PatchSum(&squares[i], cells.stride) + All(kFaint));
    Store(hn::IfThenElseZero(Load(&squares[i]) > All(0), inverse), &cells.inverse_norms[i]);
  }
}

PatchShifts MatchPatches(const Coarse& frame, const Coarse& view) {
  // Among many shifts one always fits by chance, so each cell of shift has a price.
  constexpr float kPriceAcross = 0.045F, kPriceDown = 0.07F;
  const int end = frame.first + frame.size.height * frame.stride;
  const auto cells = static_cast<float>(frame.size.width * frame.size.height);
  std::vector<float> products(frame.plane), best(frame.plane, 0);
  PatchShifts result;
  float best_whole = -1;
  for (int down = -Coarse::kDown; down <= Coarse::kDown; ++down) {
    for (int right = -Coarse::kAcross; right <= Coarse::kAcross; ++right) {
      const int offset = down * frame.stride + right;
      const float price = kPriceAcross * std::abs(right) + kPriceDown * std::abs(down);
      CellProducts(frame, view, offset, products.data());
      Floats whole = All(0);
      for (int i = frame.first; i < end; i += kLanes) {
        const Floats cosine = PatchSum(&products[i], frame.stride) * Load(&frame.inverse_norms[i]) *
                              Load(&view.inverse_norms[i - offset]);
        whole += cosine;
        Store(hn::Max(Load(&best[i]), cosine - All(price)), &best[i]);
      }
      if (const float score = Total(whole) / cells - price / 2; score > best_whole) {
        best_whole = score;
        result = {0, right, down};
      }
    }
  }
  Floats sum = All(0);  // Of squares, since one patch that fits well says more than two that half fit.
  for (int i = frame.first; i < end; i += kLanes) sum += Load(&best[i]) * Load(&best[i]);
  result.flexible = Total(sum) / cells;
  return result;
}

int32_t DotProduct(const int8_t* a, const int8_t* b, int count) {
  int32_t sum = 0;
  for (int i = 0; i < count; ++i) sum += a[i] * b[i];  // The compiler makes vector code for this target.
  return sum;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(MeasurePatches);
HWY_EXPORT(MatchPatches);
HWY_EXPORT(DotProduct);

void MeasurePatches(PatchMatcher::Coarse& cells) { HWY_DYNAMIC_DISPATCH(MeasurePatches)(cells); }

PatchShifts MatchPatches(const PatchMatcher::Coarse& frame, const PatchMatcher::Coarse& view) {
  return HWY_DYNAMIC_DISPATCH(MatchPatches)(frame, view);
}

int32_t DotProduct(const int8_t* a, const int8_t* b, int count) {
  return HWY_DYNAMIC_DISPATCH(DotProduct)(a, b, count);
}

}  // namespace bearings
#endif
