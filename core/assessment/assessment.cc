#include "core/assessment/assessment.h"

#include <algorithm>

#include "core/map/model.h"

namespace bearings {
namespace {

/// These keep the cost to about a twentieth of training's, which is much lower without geometry.
constexpr size_t kViewsPerTrialWithGeometry = 8, kViewsPerTrialWithout = 20;
constexpr size_t kFewestTrials = 120, kMostTrials = 500;

Accuracy Measure(const std::vector<Trial>& trials, const TrialRules& rules) {
  std::vector<Outcome> outcomes(trials.size());
  std::ranges::transform(trials, outcomes.begin(), &Trial::outcome);
  return MeasureAccuracy(outcomes, rules.judged_by);
}

}  // namespace

double Assessment::MarginPct() const {
  // Agresti and Coull's interval, which does not vanish at 0 or 100%.
  const double count = as_surveyed.count + 4,
               share = (as_surveyed.right_pct / 100 * as_surveyed.count + 2) / count;
  return coverage.within_tolerance * 196 * std::sqrt(share * (1 - share) / count);
}

absl::StatusOr<Assessment> Assess(const std::shared_ptr<const Model>& model, const TrainListener& listener) {
  const std::vector<int> views = KeptViews(*model);
  const bool has_geometry = model->method().traits().has_geometry;
  const size_t count =
      std::clamp(views.size() / (has_geometry ? kViewsPerTrialWithGeometry : kViewsPerTrialWithout),
                 kFewestTrials, kMostTrials);
  ASSIGN_OR_RETURN(const auto plain,
                   RunTrials(model, SpreadSample(views, count), Conditions::kAsSurveyed, listener));
  ASSIGN_OR_RETURN(const auto degraded,
                   RunTrials(model, SpreadSample(views, count / 2), Conditions::kDegraded, listener));

  const TrialRules rules = TrialRules::For(*model);
  Assessment assessment{.rules = rules,
                        .as_surveyed = Measure(plain, rules),
                        .degraded = Measure(degraded, rules),
                        .coverage = Coverage::Of(*model),
                        .left_out = LeftOutViews(*model)};
  const auto percent = [&](auto holds) {
    return 100.0 * std::ranges::count_if(plain, holds) / std::max<size_t>(1, plain.size());
  };
  if (has_geometry) assessment.tracked_pct = percent(&Trial::tracked);
  assessment.look_alike_pct = percent([](const Trial& trial) { return trial.rival >= 0; });
  return assessment;
}

}  // namespace bearings
