#include "core/features/fast/retrieval/products.h"

#include <algorithm>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/retrieval/products.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

/// Takes kQueries at once, so that each stored byte is loaded and widened once for all of them.
template <int kQueries>
HWY_INLINE void RaiseBest(const CodeBlock& block, const QueryCode* queries, int first_index, int32_t* best) {
  for (int code = 0; code < kCodesInBlock; code += kLanes) {
    Ints sums[kQueries];
    for (Ints& sum : sums) sum = hn::Zero(kInt);
    for (int pair = 0; pair < kCodeSize / 2; ++pair) {
#if HWY_TARGET == HWY_SCALAR
      const int8_t* stored = block.values[pair][code];
      for (int q = 0; q < kQueries; ++q) {
        sums[q] += hn::Set(
            kInt, stored[0] * queries[q].values[2 * pair] + stored[1] * queries[q].values[2 * pair + 1]);
      }
#else
      const hn::Repartition<int16_t, IntTag> wide;
      const auto stored =
          hn::PromoteTo(wide, hn::LoadU(hn::Rebind<int8_t, decltype(wide)>(), block.values[pair][code]));
      for (int q = 0; q < kQueries; ++q) {
        int32_t two = 0;
        std::memcpy(&two, &queries[q].values[2 * pair], sizeof(two));
        Ints other = hn::Zero(kInt);
        const Ints products = hn::ReorderWidenMulAccumulate(
            kInt, stored, hn::BitCast(wide, hn::Set(kInt, two)), hn::Zero(kInt), other);
        sums[q] += hn::RearrangeToOddPlusEven(products, other);
      }
#endif
    }
    Ints largest = hn::LoadU(kInt, best + code);
    for (int q = 0; q < kQueries; ++q) {
      largest = hn::Max(largest, sums[q] * hn::Set(kInt, kMostQueries) + hn::Set(kInt, first_index + q));
    }
    hn::StoreU(largest, kInt, best + code);
  }
}

}  // namespace

void Project(std::span<const float> input, const float* basis, std::span<float, kCodeSize> out) {
  constexpr int kAtOnce = 8;
  for (int first = 0; first < kCodeSize; first += kAtOnce * kLanes) {
    Floats sums[kAtOnce];
    for (Floats& sum : sums) sum = All(0);
    for (size_t i = 0; i < input.size(); ++i) {
      const float* row = basis + i * kCodeSize + first;
      for (int k = 0; k < kAtOnce; ++k) sums[k] = hn::MulAdd(All(input[i]), Load(row + k * kLanes), sums[k]);
    }
    for (int k = 0; k < kAtOnce; ++k) Store(sums[k], &out[first + k * kLanes]);
  }
}

void SubtractProjection(std::span<const float, kCodeSize> code, const float* basis, std::span<float> values) {
  for (float& value : values) {
    Floats sum = All(0);
    for (int k = 0; k < kCodeSize; k += kLanes) sum = hn::MulAdd(Load(&code[k]), Load(basis + k), sum);
    value -= Total(sum);
    basis += kCodeSize;
  }
}

void BestProducts(std::span<const CodeBlock> blocks, std::span<const QueryCode> queries, int32_t* best) {
  const int count = static_cast<int>(queries.size());
  for (const CodeBlock& block : blocks) {
    std::fill_n(best, kCodesInBlock, std::numeric_limits<int32_t>::min());
    int q = 0;
    for (; q + 4 <= count; q += 4) RaiseBest<4>(block, &queries[q], q, best);
    if (count - q == 3) RaiseBest<3>(block, &queries[q], q, best);
    if (count - q == 2) RaiseBest<2>(block, &queries[q], q, best);
    if (count - q == 1) RaiseBest<1>(block, &queries[q], q, best);
    best += kCodesInBlock;
  }
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(Project);
HWY_EXPORT(SubtractProjection);
HWY_EXPORT(BestProducts);

void SubtractProjection(std::span<const float, kCodeSize> code, const float* basis, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(SubtractProjection)(code, basis, values);
}

void Project(std::span<const float> input, const float* basis, std::span<float, kCodeSize> out) {
  HWY_DYNAMIC_DISPATCH(Project)(input, basis, out);
}

void BestProducts(std::span<const CodeBlock> blocks, std::span<const QueryCode> queries, int32_t* best) {
  HWY_DYNAMIC_DISPATCH(BestProducts)(blocks, queries, best);
}

}  // namespace bearings
#endif
