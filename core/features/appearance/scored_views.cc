#include "core/features/appearance/scored_views.h"

#include <algorithm>
#include <numeric>

#include "core/map/map.h"

namespace bearings {

ScoredViews::ScoredViews(const Map& map, const ViewFilter& allowed, Eigen::ArrayXf log_ratios,
                         Eigen::ArrayXf turns_rad, double turn_range_rad, double turn_sigma_rad)
    : ViewEvidence(map, turn_range_rad, turn_sigma_rad),
      log_ratios_(std::move(log_ratios)),
      turns_rad_(std::move(turns_rad)) {
  SetHidden(allowed, kHiddenLog, log_ratios_);
  if (!map.is_route()) return;
  // One pass along a route shows nothing of how a step aside looks, so the likelihood is far too sharp, and
  // errs alike from frame to frame. It is flattened, keeping its mean.
  constexpr float kSharpness = 0.25F, kFloor = 0.5F;
  const float largest = log_ratios_.maxCoeff();
  const Eigen::ArrayXf sharp = (log_ratios_ - largest).max(-60).exp(),
                       flat = (kSharpness * (log_ratios_ - largest)).max(-60).exp();
  log_ratios_ = largest + (sharp.mean() * (kFloor + (1 - kFloor) * flat / flat.mean())).log();
  SetHidden(allowed, kHiddenLog, log_ratios_);
}

std::vector<int> Largest(const Eigen::ArrayXf& values, int count) {
  std::vector<int> indices(values.size());
  std::iota(indices.begin(), indices.end(), 0);
  count = std::min<int>(count, values.size());
  std::ranges::partial_sort(indices, indices.begin() + count, std::greater(),
                            [&](int i) { return values[i]; });
  indices.resize(count);
  return indices;
}

void SetHidden(const ViewFilter& allowed, float value, Eigen::ArrayXf& by_view) {
  if (!allowed) return;
  for (int view = 0; view < by_view.size(); ++view) {
    if (!allowed(view)) by_view[view] = value;
  }
}

ViewEvidence::Shortlist ScoredViews::Retrieve() {
  // Each listed view costs the filter a hypothesis, so one that is this far behind the best is left in the
  // rest.
  constexpr int kMostListed = 96;
  constexpr float kFarBehind = 8;
  Shortlist list{Largest(log_ratios_, kMostListed)};
  const float best = log_ratios_[list.views.front()];
  std::erase_if(list.views, [&](int view) { return log_ratios_[view] < best - kFarBehind; });
  Eigen::ArrayXf ratios = (log_ratios_ - best).max(-60).exp();
  ratios(list.views).setZero();
  if (const int others = ratios.size() - list.views.size(); others > 0)
    list.rest_log_ratio = best + std::log(ratios.sum() / others);
  return list;
}

}  // namespace bearings
