#include "core/features/fast/geometry/agreement.h"

#include <algorithm>
#include <numeric>

#include "core/features/fast/geometry/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/geometry/agreement.cc"
#include <hwy/foreach_target.h>

#include "core/image/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

constexpr int kCellPixels = Judge::kCellPixels;

HWY_INLINE Floats Ramp(Floats value, float from, float to) {
  return Clamp((value - All(from)) * All(1 / (to - from)), 0, 1);
}

/// The mean inverse range of the points in view.
float MeanNearness(const Comparison& comparison, const Cloud& cloud) {
  Floats sum = All(0), count = All(0);
  for (size_t first = 0; first < comparison.energy.size(); first += kLanes) {
    const auto seen = Load(&comparison.energy[first]) > All(0);
    sum += hn::IfThenElseZero(seen, Load(cloud[Cloud::kW] + first));
    count += hn::IfThenElseZero(seen, All(1));
  }
  return Total(sum) / std::max(1.0F, Total(count));
}

}  // namespace

std::vector<float> FindEdges(const ContrastImage& image) {
  const auto [width, height] = image.size;
  std::vector<float> edges, squares(PaddedCount(width));
  edges.reserve(PaddedCount(width * height / (kCellPixels * kCellPixels)));
  const hn::Rebind<uint16_t, IntTag> narrow;
  for (int top = 0; top < height; top += kCellPixels) {
    for (int x = 0; x < width; x += kLanes) {
      Floats sum = All(0);
      for (int y = top + 1; y < top + kCellPixels; y += 2) {
        const Floats value = SignedByte<0>(
            hn::PromoteTo(kInt, hn::LoadU(narrow, &image.pairs[(y + 1) * image.stride + x + 1])));
        sum += hn::IfThenElseZero(value > All(ContrastImage::kUnseen), value * value);
      }
      Store(sum, &squares[x]);
    }
    for (int x = 0; x < width; x += kCellPixels)
      edges.push_back(std::reduce(&squares[x], &squares[x] + kCellPixels));
  }
  edges.resize(PaddedCount(static_cast<int>(edges.size())));
  // Contrast has unit variance wherever there is more than noise.
  constexpr float kFull = kCellPixels * kCellPixels / 2.0F * ContrastImage::kUnit * ContrastImage::kUnit;
  for (size_t i = 0; i < edges.size(); i += kLanes)
    Store(Ramp(Load(&edges[i]), 0.25F * kFull, 0.6F * kFull), &edges[i]);
  return edges;
}

Agreement Tally(const Comparison& comparison, const Cloud& cloud, int level, Size grid,
                const std::vector<float>& edges) {
  // Similarities: chance gives about 0.15, and the same edge in other light about 0.7.
  constexpr float kUnlike = 0.03F, kDoubtful = 0.3F, kAlike = 0.62F, kSame = 0.62F;
  const int count = static_cast<int>(edges.size());
  // Each cell has its number of points, then the sum of their similarities. One more takes the unseen.
  std::vector<float> sums(2 * static_cast<size_t>(count + 1));
  const Floats per_cell = All(static_cast<float>(1 << level) / kCellPixels);
  Floats matched = All(0), rare = All(0), rare_similarity = All(0), far = All(0), far_similarity = All(0);
  const Floats usual_nearness = All(MeanNearness(comparison, cloud) + 1e-3F);
  for (size_t first = 0; first < comparison.energy.size(); first += kLanes) {
    const Floats energy = Load(&comparison.energy[first]);
    Floats similarity = Load(&comparison.product[first]) / hn::Max(energy, All(1));
    const Floats rarity = hn::IfThenElseZero(energy > All(0), Load(cloud[Cloud::kRarity] + first));
    rare += rarity;
    rare_similarity = hn::MulAdd(rarity, similarity, rare_similarity);
    const Floats farness =
        hn::IfThenElseZero(energy > All(0), hn::Max(All(0), usual_nearness - Load(cloud[Cloud::kW] + first)));
    far += farness;
    far_similarity = hn::MulAdd(farness, similarity, far_similarity);
    // An edge that has turned from dark to light is still in the right place, so it contradicts nothing.
    similarity = hn::Max(similarity, similarity * All(-0.4F));
    matched += hn::IfThenElseZero(similarity > All(kSame), All(1));
    const Floats x =
        hn::Floor(Clamp((Load(&comparison.column[first]) + All(0.5F)) * per_cell, 0, grid.width - 1));
    const Floats y =
        hn::Floor(Clamp((Load(&comparison.row[first]) + All(0.5F)) * per_cell, 0, grid.height - 1));
    int32_t cells[kLanes];
    float similarities[kLanes];
    hn::StoreU(
        hn::ConvertTo(kInt, hn::IfThenElse(energy > All(0), hn::MulAdd(y, All(grid.width), x), All(count))),
        kInt, cells);
    Store(similarity, similarities);
    for (int i = 0; i < kLanes; ++i) {
      sums[2 * cells[i]] += 1;
      sums[2 * cells[i] + 1] += similarities[i];
    }
  }

  Agreement agreement{.matched_points = Total(matched),
                      .rare_points = Total(rare),
                      .rare_similarity = Total(rare_similarity) / (Total(rare) + 1),
                      .far_similarity = Total(far_similarity) / (Total(far) + 1e-6F),
                      .cells = std::vector<float>(count)};
  Floats explained = All(0), contradicted = All(0), uncovered = All(0), textured = All(0);
  for (int i = 0; i < count; i += kLanes) {
    Floats points, similarity;
    hn::LoadInterleaved2(kFloat, &sums[2 * i], points, similarity);
    const Floats mean = similarity / (points + All(0.5F)), covered = points / (points + All(1));
    Store(Ramp(mean, kDoubtful, kAlike), &agreement.cells[i]);
    explained += Ramp(mean, kDoubtful, kAlike);
    contradicted += covered * Ramp(mean, kDoubtful, kUnlike);
    uncovered += (All(1) - covered) * Load(&edges[i]);
    textured += Load(&edges[i]);
  }
  for (int x = 0; x < grid.width; ++x) {
    float in_column = 0;
    for (int y = 0; y < grid.height; ++y) in_column += agreement.cells[y * grid.width + x];
    agreement.spread += std::min(1.0F, in_column / 3) / grid.width;
  }
  agreement.explained = Total(explained);
  agreement.contradicted = Total(contradicted);
  agreement.uncovered = Total(uncovered);
  agreement.uncovered_share = agreement.uncovered / (Total(textured) + 1);
  agreement.textured = Total(textured) / (grid.width * grid.height);
  return agreement;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(FindEdges);
HWY_EXPORT(Tally);

double Agreement::ExplainedBeyond(const Agreement& other) const {
  return std::transform_reduce(cells.begin(), cells.end(), other.cells.begin(), 0.0F, std::plus(),
                               [](float ours, float theirs) { return ours * (1 - theirs); });
}

Judge::Judge(Pyramid& frame) : edges_(HWY_DYNAMIC_DISPATCH(FindEdges)(frame.Contrast(0))) {}

Agreement Judge::Rate(const Cloud& cloud, int level, Pyramid& frame, const Eye& eye) {
  Compare(cloud, eye, {frame.Contrast(level), frame.shape(level)}, comparison_);
  const Size grid = {frame.shape(0).width / kCellPixels, frame.shape(0).height / kCellPixels};
  return HWY_DYNAMIC_DISPATCH(Tally)(comparison_, cloud, level, grid, edges_);
}

}  // namespace bearings
#endif
