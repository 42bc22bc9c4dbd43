#include "core/features/appearance/gate.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "core/features/appearance/neighbours.h"
#include "core/features/appearance/patches.h"
#include "core/image/resize.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

constexpr char kPatchesSection[] = "gate/patches", kLevelSection[] = "gate/level";

/// The level, as a share of the neighbours' correlation: a frame may be off in heading and position at once.
constexpr float kLevelShare = 0.7;
/// Unrelated rooms come near the lower bound by chance, and noise keeps a true frame from doing much better
/// than the upper one, however dense the survey.
constexpr float kLeastLevel = 0.5, kMostLevel = 0.6;
/// A correlation 0.1 below the level outweighs a sharp match in the features, about 4 nats.
constexpr float kLogRatioPerCorrelation = 40;
constexpr int kLongestShift = kPatchSize.width / 5;
constexpr float kUngatedLogRatio = 40;

/// Without the finest detail, which a small shift changes, and without the bright ceiling over a dark floor
/// that most rooms share. Its length is 1, or less for a flat patch; it is indexed by (x, y).
Matrix BandPass(std::span<const uint8_t> patch) {
  const cv::Mat pixels(kPatchSize.height, kPatchSize.width, CV_8U, const_cast<uint8_t*>(patch.data()));
  const auto blurred = [&](int side) {
    Matrix values(kPatchSize.width, kPatchSize.height);
    cv::boxFilter(pixels, cv::Mat(pixels.size(), CV_32F, values.data()), CV_32F, {side, side});
    return values;
  };
  const Matrix band = blurred(5) - blurred(27);
  return band / std::max(band.norm(), 1.f);
}

/// At the best sideways shift, since a frame's heading is seldom exactly a view's.
float Correlation(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  const Matrix first = BandPass(a), second = BandPass(b);
  float best = -1;
  for (int shift = -kLongestShift; shift <= kLongestShift; shift += 2) {
    const int overlap = kPatchSize.width - std::abs(shift);
    best = std::max(best, first.middleRows(std::max(shift, 0), overlap)
                              .cwiseProduct(second.middleRows(std::max(-shift, 0), overlap))
                              .sum());
  }
  return best;
}

float Level(const Map& map, std::span<const uint8_t> patches) {
  const std::vector<ViewPairs> kinds = NeighbouringViews(map, /*most=*/300);
  float mean = 0;
  for (const auto& [firsts, seconds] : kinds) {
    std::vector<float> correlations(firsts.size());
    for (size_t i = 0; i < firsts.size(); ++i)
      correlations[i] = Correlation(Patch(patches, firsts[i]), Patch(patches, seconds[i]));
    mean += Median(std::move(correlations)) / kinds.size();
  }
  return std::clamp(kLevelShare * mean, kLeastLevel, kMostLevel);
}

}  // namespace

void Gate::Store(const Map& map, std::vector<uint8_t> patches, bool on, Sections& sections) {
  sections.PutValue<float>(kLevelSection, on ? Level(map, patches) : 0);
  sections.PutArray(kPatchesSection, std::move(patches));
}

absl::StatusOr<Gate> Gate::Open(const Map& map, const Sections& sections) {
  Gate gate;
  ASSIGN_OR_RETURN(gate.patches_,
                   sections.Array<uint8_t>(kPatchesSection, size_t{kPatchPixels} * map.view_count()));
  ASSIGN_OR_RETURN(gate.level_, sections.Value<float>(kLevelSection));
  if (!(gate.level_ >= 0 && gate.level_ < 1)) return Sections::Inconsistent(kLevelSection);
  return gate;
}

float Gate::LogRatio(const GreyImage& image, int nearest_view) const {
  if (level_ == 0) return kUngatedLogRatio;
  return kLogRatioPerCorrelation *
         (Correlation(Resize(image, kPatchSize).pixels, Patch(patches_, nearest_view)) - level_);
}

std::string Gate::Describe() const {
  return level_ > 0 ? absl::StrFormat("correlation %.2f", level_) : "off";
}

}  // namespace bearings
