#include "core/features/appearance/scored_views.h"

#include <algorithm>
#include <numeric>

namespace bearings {

std::vector<int> Largest(const Eigen::ArrayXf& values, int count) {
  std::vector<int> indices(values.size());
  std::iota(indices.begin(), indices.end(), 0);
  count = std::min<int>(count, values.size());
  std::ranges::partial_sort(indices, indices.begin() + count, std::greater(),
                            [&](int i) { return values[i]; });
  indices.resize(count);
  return indices;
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
