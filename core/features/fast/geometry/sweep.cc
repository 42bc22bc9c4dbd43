#include "core/features/fast/geometry/sweep.h"

#include <algorithm>

#include "core/features/fast/geometry/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/geometry/sweep.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

constexpr int kRanges = 64;
constexpr int kLevel = 1;  ///< Each look covers 2x2 of its pixels: one pixel of the depth map.

/// A value for each range at each pixel.
using Volume = std::vector<std::array<float, kRanges>>;

/// The reward of a neighbour that cannot see a point: a little more than chance gives one that can.
constexpr float kUnseen = 0.1F;

/// Ranges lie closer together far away, where most of what a robot sees is.
float InverseRange(float index, const DepthOptions& options) {
  const float share = index / (kRanges - 1);
  return share * (0.4F + 0.6F * share) / static_cast<float>(options.nearest);
}

/// Adds the squared correlation of the 3x3 looks around each pixel. A neighbour in which the point is
/// hidden adds about nothing, rather than a cost.
void AddRewards(const Comparison& comparison, int width, std::vector<float>& scratch, float* rewards) {
  const int count = static_cast<int>(comparison.product.size());
  const int margin = width + 1, span = count + 2 * margin + kMaxLanes;
  scratch.resize(2 * static_cast<size_t>(span));
  float *product = &scratch[margin], *energy = &scratch[span + margin];
  std::ranges::copy(comparison.product, product);
  std::ranges::copy(comparison.energy, energy);
  const Floats noise = All(ContrastImage::kUnit * ContrastImage::kUnit), unseen = All(kUnseen);

  for (int i = 0; i < count; i += kLanes) {
    Floats products = Load(product + i), energies = Load(energy + i) + noise;  // The centre counts twice.
    for (const int row : {i - width, i, i + width}) {
      products += Load(product + row - 1) + Load(product + row) + Load(product + row + 1);
      energies += Load(energy + row - 1) + Load(energy + row) + Load(energy + row + 1);
    }
    const Floats correlation = hn::Max(All(0), products / energies);
    const Floats reward = hn::IfThenElse(Load(energy + i) > All(0), correlation * correlation, unseen);
    Store(Load(rewards + i) + reward, rewards + i);
  }
}

/// Adds to `totals` the best reward of a path that comes to each pixel along one line of pixels.
void AddPaths(const Volume& rewards, int first, int stride, int count, Volume& totals) {
  // The prices of a change of one range, of two, and of any more, in rewards of one neighbour.
  constexpr float kSmallStep = 0.1F, kStep = 0.25F, kJump = 1.2F;
  constexpr float kNever = -1e9F;
  std::array<std::array<float, kRanges + 4>, 2> paths{};
  for (auto& path : paths) path[0] = path[1] = path[kRanges + 2] = path[kRanges + 3] = kNever;
  float best = 0;
  for (int i = 0; i < count; ++i) {
    const float* before = &paths[i % 2][2];
    float* after = &paths[1 - i % 2][2];
    const int pixel = first + i * stride;
    Floats largest = All(kNever);
    for (int k = 0; k < kRanges; k += kLanes) {
      Floats way = hn::Max(Load(before + k), All(best - kJump));
      way = hn::Max(way, hn::Max(Load(before + k - 1), Load(before + k + 1)) - All(kSmallStep));
      way = hn::Max(way, hn::Max(Load(before + k - 2), Load(before + k + 2)) - All(kStep));
      way += Load(&rewards[pixel][k]) - All(best);
      Store(way, after + k);
      Store(way + Load(&totals[pixel][k]), &totals[pixel][k]);
      largest = hn::Max(largest, way);
    }
    best = hn::GetLane(hn::MaxOfLanes(kFloat, largest));
  }
}

void FavourTheFloor(const Cloud& rays, const DepthOptions& options, Volume& rewards) {
  constexpr float kOnFloor = 0.15F, kBelowFloor = 0.5F;
  for (size_t i = 0; i < rewards.size(); ++i) {
    const float floor = -rays[Cloud::kZ][i] / static_cast<float>(*options.floor_drop);
    for (int k = 0; k < kRanges && InverseRange(k - 1.0F, options) < floor; ++k) {
      const float steps_below =
          (floor - InverseRange(k, options)) / (InverseRange(k + 1.0F, options) - InverseRange(k, options));
      rewards[i][k] += steps_below > 2 ? -kBelowFloor : kOnFloor * std::max(0.0F, 1 - std::abs(steps_below));
    }
  }
}

}  // namespace

DepthMap SweepDepths(Witness& view, std::span<Witness> neighbours, const DepthOptions& options) {
  const ContrastImage& image = view.frame.Contrast(kLevel);
  const int width = image.size.width / 2, height = image.size.height / 2, count = width * height;
  std::vector<Point> points;
  for (int y = 0; y < 2 * height; y += 2) {
    for (int x = 0; x < 2 * width; x += 2) {
      points.push_back(Point::At(image, x, y));
    }
  }
  Cloud cloud;
  cloud.Append(points, view.frame.shape(kLevel), view.eye);

  Volume rewards(count);
  Comparison comparison;
  std::vector<float> scratch, slice(cloud.padded_count());
  for (int k = 0; k < kRanges; ++k) {
    std::fill_n(cloud[Cloud::kW], count, InverseRange(k, options));
    std::ranges::fill(slice, 0.0F);
    for (Witness& neighbour : neighbours) {
      bearings::Compare(cloud, neighbour.eye,
                        {neighbour.frame.Contrast(kLevel), neighbour.frame.shape(kLevel)}, comparison);
      AddRewards(comparison, width, scratch, slice.data());
    }
    for (int i = 0; i < count; ++i) rewards[i][k] = slice[i];
  }
  if (options.floor_drop) FavourTheFloor(cloud, options, rewards);

  Volume totals(count);
  for (int y = 0; y < height; ++y) {
    AddPaths(rewards, y * width, 1, width, totals);
    AddPaths(rewards, y * width + width - 1, -1, width, totals);
  }
  for (int x = 0; x < width; ++x) {
    AddPaths(rewards, x, width, height, totals);
    AddPaths(rewards, count - width + x, -width, height, totals);
  }

  DepthMap map{{width, height}};
  for (int i = 0; i < count; ++i) {
    const std::array<float, kRanges>& total = totals[i];
    const int k = static_cast<int>(std::ranges::max_element(total) - total.begin());
    float at = k;
    if (k > 0 && k + 1 < kRanges) {
      at += (total[k + 1] - total[k - 1]) / (2 * (2 * total[k] - total[k - 1] - total[k + 1]) + 1e-6F);
    }
    map.inverse_range.push_back(InverseRange(at, options));
    map.step.push_back(InverseRange(at + 1, options) - InverseRange(at, options));
  }
  return map;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(SweepDepths);

DepthMap SweepDepths(Witness& view, std::span<Witness> neighbours, const DepthOptions& options) {
  return HWY_DYNAMIC_DISPATCH(SweepDepths)(view, neighbours, options);
}

}  // namespace bearings
#endif
