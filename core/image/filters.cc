#include "core/image/filters.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/filters.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

constexpr int kMargin = 8;  ///< The widest filter's radius.

const float* ClampedRow(const Plane& plane, int y) {
  return plane.Row(std::clamp(y, 0, plane.size().height - 1));
}

/// Continues a row past its ends: round the cylinder, or with the last value.
HWY_INLINE void ExtendRow(Plane& plane, int y) {
  const int width = plane.size().width;
  float* row = plane.Row(y);
  if (plane.wraps() && width >= kMargin) {
    std::fill(row + width, row + PaddedCount(width) + kMargin, 0.0F);
    std::copy_n(row, kMargin, row + width);
    std::copy_n(row + width - kMargin, kMargin, row - kMargin);
  } else {
    const float first = row[0], last = row[width - 1];
    std::fill(row + width, row + PaddedCount(width), last);
    std::fill_n(row + PaddedCount(width), kMargin, last);
    std::fill_n(row - kMargin, kMargin, first);
  }
}

/// The sums of each column, or of its squares, over 2 radius + 1 rows, for one row after another. It keeps
/// two rows, so that they stay in the cache, and works one ahead, so that a row has been stored before it is
/// read.
template <bool kSquared>
class ColumnSums {
 public:
  ColumnSums(const Plane& plane, int radius)
      : plane_(plane), radius_(radius), rows_({plane.size().width, 2}, plane.wraps()) {
    for (int x = 0; x < PaddedCount(plane.size().width); x += kLanes) {
      Floats sum = All(0);
      for (int y = -radius; y <= radius; ++y) sum += Term(ClampedRow(plane, y) + x);
      Store(sum, rows_.Row(0) + x);
    }
    ExtendRow(rows_, 0);
  }

  HWY_INLINE const float* Next() {
    const float* sums = rows_.Row(y_++ % 2);
    const float *entering = ClampedRow(plane_, y_ + radius_), *leaving = ClampedRow(plane_, y_ - radius_ - 1);
    float* next = rows_.Row(y_ % 2);
    const int width = PaddedCount(plane_.size().width);
    for (int x = 0; x < width; x += kLanes)
      Store(Load(sums + x) + Term(entering + x) - Term(leaving + x), next + x);
    ExtendRow(rows_, y_ % 2);
    return sums;
  }

 private:
  static HWY_INLINE Floats Term(const float* at) { return kSquared ? Load(at) * Load(at) : Load(at); }

  const Plane& plane_;
  int radius_, y_ = 0;
  Plane rows_;
};

/// The mean of the square around each pixel, from a row of ColumnSums.
HWY_INLINE Floats MeanAcross(const float* sums, int radius) {
  Floats left = Load(sums), right = All(0);
  for (int i = 1; i <= radius; ++i) {
    left += Load(sums - i);
    right += Load(sums + i);
  }
  return (left + right) * All(1.0F / ((2 * radius + 1) * (2 * radius + 1)));
}

/// A slight blur less the mean of the square around each pixel.
Plane Detail(const Plane& grey) {
  constexpr int kMeanRadius = 3;
  const int width = PaddedCount(grey.size().width);
  Plane detail(grey.size(), grey.wraps()), smooth({grey.size().width, 2}, grey.wraps());
  const auto smooth_down = [&](int y) HWY_ATTR {
    const float *above = ClampedRow(grey, y - 1), *row = ClampedRow(grey, y),
                *below = ClampedRow(grey, y + 1);
    float* out = smooth.Row(y % 2);
    for (int x = 0; x < width; x += kLanes)
      Store(hn::MulAdd(All(2), Load(row + x), Load(above + x) + Load(below + x)), out + x);
    ExtendRow(smooth, y % 2);
  };
  smooth_down(0);
  ColumnSums<false> sums(grey, kMeanRadius);
  for (int y = 0; y < grey.size().height; ++y) {
    smooth_down(y + 1);
    const float *smooth_row = smooth.Row(y % 2), *sums_row = sums.Next();
    float* out = detail.Row(y);
    for (int x = 0; x < width; x += kLanes) {
      const Floats blurred =
          hn::MulAdd(All(2), Load(smooth_row + x), Load(smooth_row + x - 1) + Load(smooth_row + x + 1));
      Store(hn::MulSub(blurred, All(1.0F / 16), MeanAcross(sums_row + x, kMeanRadius)), out + x);
    }
  }
  return detail;
}

/// Stores two values of 0..255 from each lane as one 16-bit pair.
HWY_INLINE void StorePairs(Ints low, Ints high, uint16_t* to) {
  const hn::Rebind<uint16_t, IntTag> narrow;
  hn::StoreU(hn::DemoteTo(narrow, low | hn::ShiftLeft<8>(high)), narrow, to);
}

/// The weights with which a pixel counts in the two cells whose centres it lies between.
struct Split {
  int cell;
  float share_of_next;
};

Split SplitBetweenCells(int pixel, int pixels, int cells) {
  const float at = (pixel + 0.5F) * cells / pixels + 0.5F;  // In cells, counted from cell -1.
  return {static_cast<int>(at) - 1, at - std::floor(at)};
}

/// Pools rows of [band][channel] across, into cells.
Cells PoolAcross(const Plane& bands, Size size, int orientations, float scale) {
  const int width = bands.size().width, count = bands.size().height;
  Cells cells{size, orientations, std::vector<float>(static_cast<size_t>(size.width) * count)};
  const auto column = [&](int cell) {
    cell = bands.wraps() ? (cell + size.width) % size.width : std::clamp(cell, 0, size.width - 1);
    return &cells.values[static_cast<size_t>(cell) * count];
  };
  std::vector<float> values(count);
  for (int x = 0; x < width; ++x) {
    const auto [cell, share] = SplitBetweenCells(x, width, size.width);
    for (int i = 0; i < count; ++i) values[i] = scale * bands.Row(i)[x];
    float *left = column(cell), *right = column(cell + 1);
    for (int i = 0; i < count; ++i) left[i] += (1 - share) * values[i];
    for (int i = 0; i < count; ++i) right[i] += share * values[i];
  }
  return cells;
}

}  // namespace

Plane Warp(const GreyImage& image, const WarpTable& table) {
  // Each pixel is paired with the one below it, so that one load gives all four around a point.
  const size_t count = image.pixels.size(), below = image.size.width;
  const std::unique_ptr<uint16_t[]> pairs(new uint16_t[count + 1]);
  const uint8_t* HWY_RESTRICT pixels = image.pixels.data();
  uint16_t* HWY_RESTRICT paired = pairs.get();
  for (size_t i = 0; i + below < count; ++i) paired[i] = pixels[i] | pixels[i + below] << 8;
  std::fill(paired + count - below, paired + count + 1, 0);

  constexpr int kBits = WarpTable::kFractionBits;
  const Ints fraction = hn::Set(kInt, (1 << kBits) - 1), byte = hn::Set(kInt, 0xFF);
  const Floats per_step = All(1.0F / ((1 << kBits) - 1));
  Plane plane(table.size, table.wraps);
  const int width = PaddedCount(table.size.width);
  const auto* entries = reinterpret_cast<const int32_t*>(table.entries.data());
  for (int y = 0; y < table.size.height; ++y) {
    float* row = plane.Row(y);
    // Gathers overlap only in a loop of their own.
    for (int x = 0; x < width; x += kLanes) {
      const Ints offset =
          hn::ShiftRight<2 * kBits - 1>(hn::LoadU(kInt, entries + x)) & hn::Set(kInt, 0x1FFFFE);
      Store(hn::BitCast(kFloat, hn::GatherOffset(kInt, reinterpret_cast<const int32_t*>(paired), offset)),
            row + x);
    }
    for (int x = 0; x < width; x += kLanes, entries += kLanes) {
      const Ints entry = hn::LoadU(kInt, entries), four = hn::BitCast(kInt, Load(row + x));
      const Floats across = hn::ConvertTo(kFloat, hn::ShiftRight<kBits>(entry) & fraction) * per_step;
      const Floats down = hn::ConvertTo(kFloat, entry & fraction) * per_step;
      const Floats left = Mix(hn::ConvertTo(kFloat, four & byte),
                              hn::ConvertTo(kFloat, hn::ShiftRight<8>(four) & byte), down);
      const Floats right = Mix(hn::ConvertTo(kFloat, hn::ShiftRight<16>(four) & byte),
                               hn::ConvertTo(kFloat, hn::ShiftRight<24>(four) & byte), down);
      Store(Mix(left, right, across), row + x);
    }
  }
  return plane;
}

Plane Halve(const Plane& plane) {
  Plane half({plane.size().width / 2, plane.size().height / 2}, plane.wraps());
  const int width = half.size().width;
  for (int y = 0; y < half.size().height; ++y) {
    const float *HWY_RESTRICT above = plane.Row(2 * y), *HWY_RESTRICT below = plane.Row(2 * y + 1);
    float* HWY_RESTRICT row = half.Row(y);
    const int written = PaddedCount(plane.size().width) / 2;
    for (int x = 0; x < written; ++x)
      row[x] = (above[2 * x] + below[2 * x] + above[2 * x + 1] + below[2 * x + 1]) / 4;
    std::fill(row + width, row + PaddedCount(width), 0.0F);
  }
  return half;
}

ContrastImage LocalContrast(const Plane& grey, const Plane& seen, float noise) {
  constexpr int kDeviationRadius = 3;
  const auto [width, height] = grey.size();
  const Plane detail = Detail(grey);
  ColumnSums<true> energy(detail, kDeviationRadius);

  constexpr uint16_t kBothUnseen = 0x8080;
  ContrastImage image{grey.size(), PaddedCount(width) + 2};
  image.pairs.assign(static_cast<size_t>(image.stride) * (height + 1) + 2, kBothUnseen);
  std::vector<int32_t> previous(PaddedCount(width), 0x80);
  for (int y = 0; y <= height; ++y) {
    uint16_t* out = &image.pairs[static_cast<size_t>(y) * image.stride + 1];
    const float *detail_row = ClampedRow(detail, y), *energy_row = energy.Next(),
                *seen_row = ClampedRow(seen, y);
    for (int x = 0; x < PaddedCount(width); x += kLanes) {
      const Floats variance = hn::Abs(MeanAcross(energy_row + x, kDeviationRadius)) + All(noise * noise);
      const Floats value =
          Clamp(Load(detail_row + x) * All(ContrastImage::kUnit) / hn::Sqrt(variance), -127, 127);
      const auto visible = Load(seen_row + x) > All(y < height ? 0.9F : 2);
      const Ints byte =
          hn::NearestInt(hn::IfThenElse(visible, value, All(ContrastImage::kUnseen))) & hn::Set(kInt, 0xFF);
      StorePairs(hn::LoadU(kInt, &previous[x]), byte, out + x);
      hn::StoreU(byte, kInt, &previous[x]);
    }
    out[-1] = grey.wraps() ? out[width - 1] : kBothUnseen;
    out[width] = grey.wraps() ? out[0] : kBothUnseen;
  }
  return image;
}

Cells OrientationCells(const Plane& grey, const Plane& seen, const CellOptions& options) {
  const auto [width, height] = grey.size();
  const auto [cells, orientations, mean_radius, noise] = options;
  const int channels = orientations + Cells::kSlopes;
  Plane extended(grey.size(), grey.wraps()), magnitude(grey.size(), grey.wraps());
  for (int y = 0; y < height; ++y) {
    std::copy_n(grey.Row(y), width, extended.Row(y));
    ExtendRow(extended, y);
  }
  for (int y = 0; y < height; ++y) {
    const float *above = ClampedRow(extended, y - 1), *row = extended.Row(y),
                *below = ClampedRow(extended, y + 1);
    for (int x = 0; x < PaddedCount(width); x += kLanes) {
      const Floats across = Load(row + x + 1) - Load(row + x - 1), down = Load(below + x) - Load(above + x);
      Store(hn::Sqrt(across * across + down * down), magnitude.Row(y) + x);
    }
  }
  ColumnSums<false> sums(magnitude, mean_radius);

  Plane bands({width, cells.height * channels}, grey.wraps());
  for (int i = 0; i < bands.size().height; ++i) std::fill_n(bands.Row(i), PaddedCount(width), 0.0F);
  for (int y = 0; y < height; ++y) {
    const float *above = ClampedRow(extended, y - 1), *row = extended.Row(y),
                *below = ClampedRow(extended, y + 1);
    const float* sums_row = sums.Next();
    const Split split = SplitBetweenCells(y, height, cells.height);
    const int upper = std::max(split.cell, 0) * channels,
              lower = std::min(split.cell + 1, cells.height - 1) * channels;
    for (int x = 0; x < PaddedCount(width); x += kLanes) {
      const Floats scale = Load(seen.Row(y) + x) / (MeanAcross(sums_row + x, mean_radius) + All(noise));
      const Floats strength = scale * Load(magnitude.Row(y) + x);
      const Floats across = Load(row + x + 1) - Load(row + x - 1), down = Load(below + x) - Load(above + x);
      const Floats turn = Atan2(down, across) * All(orientations / std::numbers::pi_v<float>);
      const Floats at = hn::IfThenElse(turn < All(0), turn + All(orientations), turn);
      for (int channel = 0; channel < channels; ++channel) {
        const Floats gap = hn::Abs(at - All(channel));
        const Floats value = channel < orientations
                                 ? strength * hn::Max(All(0), All(1) - hn::Min(gap, All(orientations) - gap))
                                 : scale * (channel == orientations ? across : down);
        float *first = bands.Row(upper + channel) + x, *second = bands.Row(lower + channel) + x;
        Store(hn::MulAdd(value, All(1 - split.share_of_next), Load(first)), first);
        Store(hn::MulAdd(value, All(split.share_of_next), Load(second)), second);
      }
    }
  }
  return PoolAcross(bands, cells, orientations,
                    static_cast<float>(cells.width * cells.height) / (width * height));
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(Warp);
HWY_EXPORT(Halve);
HWY_EXPORT(LocalContrast);
HWY_EXPORT(OrientationCells);

Plane Warp(const GreyImage& image, const WarpTable& table) {
  return HWY_DYNAMIC_DISPATCH(Warp)(image, table);
}

Plane Halve(const Plane& plane) { return HWY_DYNAMIC_DISPATCH(Halve)(plane); }

ContrastImage LocalContrast(const Plane& grey, const Plane& seen, float noise) {
  return HWY_DYNAMIC_DISPATCH(LocalContrast)(grey, seen, noise);
}

Cells OrientationCells(const Plane& grey, const Plane& seen, const CellOptions& options) {
  return HWY_DYNAMIC_DISPATCH(OrientationCells)(grey, seen, options);
}

}  // namespace bearings
#endif
