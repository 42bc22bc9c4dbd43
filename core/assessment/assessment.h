#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/assessment/coverage.h"
#include "core/assessment/trials.h"

namespace bearings {

/// What to expect of a model, from trials on a sample of its own views. A survey shows one day and one path,
/// so this finds faults in a survey, and does not replace a test on other frames.
struct Assessment {
  TrialRules rules;
  Accuracy as_surveyed, degraded;
  std::optional<double> tracked_pct;  ///< With geometry: see Trial::tracked.
  double look_alike_pct = 0;          ///< Trials with a serious rival.
  Coverage coverage;
  std::vector<int> left_out;

  /// The share of right answers to expect, which gaps between the views may hold below what trials found.
  double RightPct(const Accuracy& trials) const { return trials.right_pct * coverage.within_tolerance; }
  /// Half the width of a 95% interval around that of `as_surveyed`, for the size of the sample alone.
  double MarginPct() const;
};

/// Always the same for one model. It costs at most 750 searches.
absl::StatusOr<Assessment> Assess(const std::shared_ptr<const Model>& model, const TrainListener& listener);

}  // namespace bearings
