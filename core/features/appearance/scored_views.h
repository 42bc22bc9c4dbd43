#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/features/view_evidence.h"

namespace bearings {

/// The indices of the `count` largest values, the largest first.
std::vector<int> Largest(const Eigen::ArrayXf& values, int count);

/// The log ratio of a hidden view.
inline constexpr float kHiddenLog = -1e9;

/// Sets the values of the views that `allowed` does not pass.
void SetHidden(const ViewFilter& allowed, float value, Eigen::ArrayXf& by_view);

/// The evidence of a method that scores every view at once.
class ScoredViews final : public ViewEvidence {
 public:
  /// `turns_rad`, if not empty, has the robot's heading less each view's. The rest are as for ViewEvidence.
  ScoredViews(const Map& map, const ViewFilter& allowed, Eigen::ArrayXf log_ratios,
              Eigen::ArrayXf turns_rad = {}, double turn_range_rad = 0, double turn_sigma_rad = 0);

 private:
  ViewScore Score(int view) override {
    return {log_ratios_[view], turns_rad_.size() > 0 ? turns_rad_[view] : 0};
  }
  Shortlist Retrieve() override;

  Eigen::ArrayXf log_ratios_, turns_rad_;
};

}  // namespace bearings
