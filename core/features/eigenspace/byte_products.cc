#include "core/features/eigenspace/byte_products.h"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/eigenspace/byte_products.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void ByteProductsOnTarget(const int16_t* query, size_t length, const uint8_t* rows,
                          std::span<int32_t> products) {
  for (int32_t& product : products) {
    size_t i = 0;
    product = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<int16_t> words;
    const hn::Rebind<uint8_t, decltype(words)> bytes;
    const hn::Repartition<int32_t, decltype(words)> sums;
    auto even = hn::Zero(sums), odd = hn::Zero(sums);
    for (; i + hn::Lanes(words) <= length; i += hn::Lanes(words)) {
      even = hn::ReorderWidenMulAccumulate(sums, hn::PromoteTo(words, hn::LoadU(bytes, rows + i)),
                                           hn::LoadU(words, query + i), even, odd);
    }
    product = hn::GetLane(hn::SumOfLanes(sums, hn::Add(even, odd)));
#endif
    for (; i < length; ++i) product += query[i] * rows[i];
    rows += length;
  }
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(ByteProductsOnTarget);

void ByteProducts(std::span<const uint8_t> query, std::span<const uint8_t> rows,
                  std::span<int32_t> products) {
  const std::vector<int16_t> words(query.begin(), query.end());
  HWY_DYNAMIC_DISPATCH(ByteProductsOnTarget)(words.data(), words.size(), rows.data(), products);
}

}  // namespace bearings
#endif
