#include "core/features/supervised/correlation_scale.h"

#include "core/features/appearance/pca.h"
#include "core/features/supervised/risk.h"
#include "core/features/supervised/row_spectra.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

constexpr int kMostTrials = 150;
/// Other buildings stay below this, and a dense survey must not ask for more of a frame in other light.
constexpr float kAmpleCorrelation = 0.5;

/// One hidden view against the views of every other place.
struct Trial {
  Eigen::ArrayXf correlations, distances;
};

Trial RunTrial(const Map& map, const Matrix& spectra, int hidden) {
  const int others = map.view_count() - map.places()[map.view(hidden).place].views.size();
  Trial trial{Eigen::ArrayXf(others), Eigen::ArrayXf(others)};
  for (int view = 0, i = 0; view < map.view_count(); ++view) {
    if (map.view(view).place == map.view(hidden).place) continue;
    trial.correlations[i] = Align(spectra.col(hidden), spectra.col(view)).correlation;
    trial.distances[i++] = Distance(map.view(hidden).pose, map.view(view).pose);
  }
  return trial;
}

/// log(mean(exp(slope * correlation))) over the views for which `chosen` holds.
float LogMeanRatio(const Trial& trial, float slope, const Eigen::ArrayX<bool>& chosen) {
  const Eigen::ArrayXf logs = chosen.select(slope * trial.correlations, -1e9f);
  const float largest = logs.maxCoeff();
  return largest + std::log(KernelFromLog(logs - largest).sum() / chosen.count());
}

}  // namespace

CorrelationScale LearnCorrelationScale(const Map& map, const Matrix& spectra) {
  const std::vector<int> hidden = Subsample(map.view_count(), kMostTrials);
  std::vector<Trial> trials(hidden.size());
  ParallelFor(hidden.size(), [&](int i) { trials[i] = RunTrial(map, spectra, hidden[i]); });

  CorrelationScale scale;
  double best = -INFINITY;
  for (int step = 0; step <= 10; ++step) {
    const float slope = 5 * std::exp2(step / 2.f);
    double log_belief = 0;
    for (const Trial& trial : trials) {
      const float around = std::max<float>(map.info().tolerance, 1.2f * trial.distances.minCoeff());
      log_belief += LogMeanRatio(trial, slope, trial.distances <= around) -
                    LogMeanRatio(trial, slope, trial.distances >= 0);
    }
    if (log_belief > best) std::tie(best, scale.slope) = std::pair(log_belief, slope);
  }

  std::vector<float> levels, bests;
  for (const Trial& trial : trials) {
    const float distant =
        std::min<float>(4 * std::max(map.spacing(), map.info().tolerance), trial.distances.maxCoeff());
    bests.push_back(trial.correlations.maxCoeff());
    levels.push_back(LogMeanRatio(trial, scale.slope, trial.distances >= distant) / scale.slope);
  }
  scale.level = std::max(Quantile(std::move(levels), 0.9),
                         std::min(Quantile(std::move(bests), 0.05), kAmpleCorrelation));
  return scale;
}

}  // namespace bearings
