#include "core/image/shrinker.h"

#include <algorithm>

#include "core/image/codecs.h"

namespace bearings {
namespace {

constexpr int kMaxFactor = 64;  // The sums of a box stay within 32 bits.

int LargestFactor(Size size, Size at_least) {
  int factor = kMaxFactor;
  while (factor > 1 && !CanShrink(size, factor, at_least)) --factor;
  return factor;
}

template <int kBytes, typename T>
uint32_t Brightness(const T* pixel, const std::array<uint16_t, 3>& weights) {
  uint32_t sum = 0;
  for (int i = 0; i < std::min(kBytes, 3); ++i) sum += weights[i] * pixel[i];
  return sum;
}

}  // namespace

Shrinker::Shrinker(Size size, PixelLayout layout, Size at_least)
    : layout_(layout),
      factor_(LargestFactor(size, at_least)),
      sums_(factor_ > 1 ? size.width * layout.bytes : 0),
      image_({size.width / factor_, size.height / factor_}) {}

void Shrinker::AddRow(const uint8_t* row) {
  switch (layout_.bytes) {
    case 1:
      return Add<1>(row);
    case 2:
      return Add<2>(row);
    case 3:
      return Add<3>(row);
    default:
      return Add<4>(row);
  }
}

template <int kBytes>
void Shrinker::Add(const uint8_t* __restrict row) {
  const std::array<uint16_t, 3> weights = layout_.weights;
  const int width = image_.size.width, factor = factor_;
  uint8_t* __restrict out = image_.Row(rows_++ / factor);
  if (factor == 1) {
    for (int x = 0; x < width; ++x) out[x] = (Brightness<kBytes>(row + x * kBytes, weights) + 128) >> 8;
    return;
  }
  uint16_t* __restrict sums = sums_.data();
  for (size_t i = 0, count = sums_.size(); i < count; ++i) sums[i] += row[i];
  if (rows_ % factor != 0) return;

  const uint32_t total_weight = 256 * factor * factor;
  for (int x = 0; x < width; ++x) {
    std::array<uint32_t, kBytes> box{};
    for (int column = 0; column < factor; ++column, sums += kBytes) {
      for (int i = 0; i < kBytes; ++i) box[i] += sums[i];
    }
    out[x] = (Brightness<kBytes>(box.data(), weights) + total_weight / 2) / total_weight;
  }
  std::ranges::fill(sums_, 0);
}

}  // namespace bearings
