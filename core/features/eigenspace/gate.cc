#include "core/features/eigenspace/gate.h"

#include "core/features/eigenspace/kernel.h"
#include "core/features/eigenspace/neighbours.h"
#include "core/map/median.h"

namespace bearings {
namespace {

/// Unrelated rooms reach the lower bound by their floor and ceiling alone, and noise keeps a true frame from
/// doing much better than the upper one, however dense the survey.
constexpr float kLeastLevel = 0.5, kMostLevel = 0.8;
/// A correlation 0.1 below the level outweighs a sharp match in the components, about 4 nats.
constexpr float kLogRatioPerCorrelation = 40;

}  // namespace

float Correlation(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  const auto centred = [](std::span<const uint8_t> patch) -> Vector {
    const Vector pixels = PatchMatrix(patch);
    return (pixels.array() - pixels.mean()).matrix().normalized();
  };
  return centred(a).dot(centred(b));
}

float NeighbourCorrelation(const Map& map, std::span<const uint8_t> patches) {
  const std::vector<ViewPairs> kinds = NeighbouringViews(map);
  float mean = 0;
  for (const auto& [firsts, seconds] : kinds) {
    std::vector<float> correlations(firsts.size());
    for (size_t i = 0; i < firsts.size(); ++i)
      correlations[i] = Correlation(Patch(patches, firsts[i]), Patch(patches, seconds[i]));
    mean += Median(std::move(correlations)) / kinds.size();
  }
  return std::clamp(mean, kLeastLevel, kMostLevel);
}

float GateLogRatio(float correlation, float neighbour_correlation) {
  return kLogRatioPerCorrelation * (correlation - neighbour_correlation);
}

}  // namespace bearings
