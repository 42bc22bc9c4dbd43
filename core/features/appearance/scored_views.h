#pragma once

#include <Eigen/Core>

#include "core/features/view_evidence.h"

namespace bearings {

/// The evidence of a method that scores every view at once.
class ScoredViews final : public ViewEvidence {
 public:
  ScoredViews(const Map& map, Eigen::ArrayXf log_ratios)
      : ViewEvidence(map), log_ratios_(std::move(log_ratios)) {}

  /// With the robot's heading less each view's. The other arguments are as for ViewEvidence.
  ScoredViews(const Map& map, Eigen::ArrayXf log_ratios, Eigen::ArrayXf turns_rad, double turn_range_rad,
              double turn_sigma_rad)
      : ViewEvidence(map, turn_range_rad, turn_sigma_rad),
        log_ratios_(std::move(log_ratios)),
        turns_rad_(std::move(turns_rad)) {}

 private:
  ViewScore Score(int view) override {
    return {log_ratios_[view], turns_rad_.size() > 0 ? turns_rad_[view] : 0};
  }

  Eigen::ArrayXf log_ratios_, turns_rad_;
};

}  // namespace bearings
