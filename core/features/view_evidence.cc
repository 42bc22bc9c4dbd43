#include "core/features/view_evidence.h"

#include <algorithm>
#include <numeric>

#include "core/belief/gaussian.h"
#include "core/map/map.h"

namespace bearings {
namespace {

/// A view's poses, as a Gaussian, in steps between views. A uniform cell has 0.29; a little more lets a
/// pose near the border draw on both sides.
constexpr double kCellSigma = 0.35;
/// The weight of "no view covers this pose", which a view has at four standard deviations.
const double kUncovered = std::exp(-8.0);
constexpr double kSmallestShare = 0.02;
constexpr size_t kMostMatches = 48;

}  // namespace

ViewEvidence::ViewEvidence(const Map& map, double turn_range_rad, double turn_sigma_rad)
    : map_(map), turn_range_rad_(turn_range_rad) {
  const double step = map.heading_step_rad();
  const double yaw_sigma = turn_range_rad > 0 ? turn_sigma_rad
                           : step > 0         ? kCellSigma * step
                                              : kHeadingToleranceRad / 3;
  // Along a route the views are close together, but the robot may be well to one side of them.
  const double least_position_sigma = map.info().metric && map.is_route() ? 0.45 * map.info().tolerance : 0;
  cell_ = DiagonalCovariance(std::max(least_position_sigma, kCellSigma * map.spacing()), yaw_sigma);
}

ViewEvidence::ViewScore ViewEvidence::CachedScore(int view) {
  const auto found = scores_.find(view);
  return found != scores_.end() ? found->second : scores_.emplace(view, Score(view)).first->second;
}

Match ViewEvidence::MatchAt(int view, double share) {
  const ViewScore score = CachedScore(view);
  return {map_.view(view).pose * Pose2{.yaw = score.turn_rad}, cell_, view, share, score.log_ratio};
}

ViewEvidence::Shortlist ViewEvidence::Retrieve() {
  constexpr size_t kListed = 256;
  std::vector<double> log_ratios(map_.view_count());
  for (int view = 0; view < map_.view_count(); ++view) {
    const auto found = scores_.find(view);
    log_ratios[view] = (found != scores_.end() ? found->second : Score(view)).log_ratio;
  }
  Shortlist list{.views = std::vector<int>(log_ratios.size())};
  std::iota(list.views.begin(), list.views.end(), 0);
  if (list.views.size() <= kListed) return list;

  std::ranges::nth_element(list.views, list.views.begin() + kListed, std::greater(),
                           [&](int view) { return log_ratios[view]; });
  const double largest = log_ratios[list.views[kListed]];
  double sum = 0;
  for (size_t i = kListed; i < list.views.size(); ++i) sum += std::exp(log_ratios[list.views[i]] - largest);
  list.rest_log_ratio = largest + std::log(sum / (list.views.size() - kListed));
  list.views.resize(kListed);
  return list;
}

Matches ViewEvidence::Search() {
  const Shortlist list = Retrieve();
  Matches result{.rest_log_ratio = list.rest_log_ratio};
  for (const int view : list.views) result.matches.push_back(MatchAt(view, 1.0 / map_.view_count()));
  return result;
}

Matches ViewEvidence::CheckPlace(const Pose2& pose) {
  Matches result;
  const int nearest = map_.NearestView(pose, 2 * map_.spacing(), 0);
  if (nearest < 0) return result;
  const std::vector<int>& views = map_.places()[map_.view(nearest).place].views;
  for (const int view : views) result.matches.push_back(MatchAt(view, 1.0 / views.size()));
  return result;
}

Matches ViewEvidence::Check(const Pose2& pose, const Covariance& covariance) {
  if (covariance[8] > kPi * kPi) return CheckPlace(pose);

  // A method that measures the turn can use any view that looks roughly the right way.
  Covariance reach = Sum(covariance, cell_);
  reach[8] += turn_range_rad_ * turn_range_rad_ / 4;
  const double radius = std::min(4 * LargestPositionSigma(reach), 8 * map_.spacing());
  const Whitener whitener(reach);
  std::vector<std::pair<double, int>> covered;
  double total = kUncovered;
  for (const int view : map_.ViewsNear(pose, radius)) {
    const double weight = std::exp(-whitener.SquaredDistance(pose, map_.view(view).pose) / 2);
    total += covered.emplace_back(weight, view).first;
  }
  std::ranges::sort(covered, std::greater());
  covered.resize(std::min(covered.size(), kMostMatches));
  std::erase_if(covered, [&, best = covered.empty() ? 0 : covered[0].first](const auto& entry) {
    const bool negligible = entry.first < kSmallestShare * best;
    if (negligible) total -= entry.first;
    return negligible;
  });

  Matches result;
  for (const auto& [weight, view] : covered) {
    Match match = MatchAt(view, weight / total);
    if (turn_range_rad_ > 0 && map_.info().headings_known) {
      // The score is for the heading that the method measured. At another, the view is no match.
      const double gap = HeadingGap(pose, match.pose);
      if (gap * gap > 16 * (covariance[8] + cell_[8])) {
        match.pose.yaw = pose.yaw;
        match.log_ratio = std::min(match.log_ratio, 0.0);
      }
    }
    result.matches.push_back(match);
  }
  return result;
}

}  // namespace bearings
