#include "core/belief/motion.h"

#include <algorithm>
#include <map>

#include "core/map/map.h"

namespace bearings {
namespace {

/// Far more often than robots are really carried: it also covers a filter that has gone astray, and it
/// is what lets two frames that do not fit withdraw a claim.
constexpr double kCarried = 0.004;
constexpr double kCarriedOutOfTheMap = 0.1, kEntersTheMap = 0.05;

// In views a frame. A robot lands between views, so even a steady speed gives uneven steps.
constexpr double kStepSigma = 0.42, kSpeedChangeSigma = 0.08;
constexpr int kLongestStep = 30;
constexpr double kSmallestBranch = 0.004;

/// The view `steps` along the route, or the last before the route ends.
int Along(const Map& map, int view, int steps) {
  for (; steps > 0 && map.LeadsToNext(view); --steps) ++view;
  for (; steps < 0 && map.LeadsToNext(view - 1); ++steps) --view;
  return view;
}

/// Branches by a Kalman filter on speed, in which each possible step is a measurement.
void Branch(const Map& map, const Hypothesis& from, double frames, std::vector<Hypothesis>& branches) {
  const double speed_variance = from.speed_variance + frames * kSpeedChangeSigma * kSpeedChangeSigma;
  const double mean = std::clamp<double>(from.speed * frames, -kLongestStep, kLongestStep);
  const double variance = speed_variance * frames * frames + kStepSigma * kStepSigma;
  const double gain = speed_variance * frames / variance;
  const double reach = std::min<double>(kLongestStep, 3.5 * std::sqrt(variance));
  const size_t first = branches.size();
  double total = 0;
  for (int step = static_cast<int>(std::ceil(mean - reach)); step <= mean + reach; ++step) {
    const double weight = std::exp(-(step - mean) * (step - mean) / (2 * variance));
    if (weight < kSmallestBranch) continue;
    const int view = Along(map, from.view, step);
    branches.push_back(
        {.where = {map.view(view).pose, DiagonalCovariance(0.1 * map.spacing(), kHeadingToleranceRad / 2)},
         .weight = weight,
         .speed = from.speed + gain * (step - mean),
         .speed_variance = speed_variance * (1 - gain * frames),
         .view = view,
         .counted_view = from.counted_view,
         .fixed = from.fixed,
         .proven = from.proven});
    total += weight;
  }
  for (size_t i = first; i < branches.size(); ++i) branches[i].weight *= from.weight / total;
}

}  // namespace

void Move(const Pose2& step, const Covariance& noise, Belief& belief) {
  for (Hypothesis& hypothesis : belief.hypotheses) hypothesis.where = Compose(hypothesis.where, step, noise);
}

void Walk(const Map& map, double frames, const Covariance& noise, Belief& belief) {
  std::vector<Hypothesis> branches;
  for (const Hypothesis& from : belief.hypotheses) {
    if (map.LeadsToNext(from.view) || map.LeadsToNext(from.view - 1)) {
      Branch(map, from, frames, branches);
    } else {
      branches.push_back(from);
      branches.back().where = Compose(from.where, {}, noise);
    }
  }
  belief.hypotheses = std::move(branches);
  belief.Normalize();
}

void MayHaveTurned(double turn_rad, Belief& belief) {
  const Covariance noise = DiagonalCovariance(0, 0.15 * turn_rad);
  const size_t count = belief.hypotheses.size();
  for (size_t i = 0; i < count; ++i) {
    belief.hypotheses[i].weight /= 2;
    Hypothesis turned = belief.hypotheses[i];
    turned.where = Compose(turned.where, {.yaw = turn_rad}, noise);
    belief.hypotheses.push_back(turned);
  }
  belief.Normalize();
}

void ForgetHeadings(const Map& map, Belief& belief) {
  std::map<int, double> weight_of_place;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    (hypothesis.view < 0 ? belief.elsewhere : weight_of_place[map.view(hypothesis.view).place]) +=
        hypothesis.weight;
  }
  belief.hypotheses.clear();
  for (const auto& [place, weight] : weight_of_place) {
    const int view = map.places()[place].views.front();
    belief.hypotheses.push_back({.where = {map.view(view).pose, DiagonalCovariance(0.1 * map.spacing(), 100)},
                                 .weight = weight,
                                 .view = view});
  }
  belief.Normalize();
}

void MayHaveBeenCarried(double novelty, Belief& belief) {
  double carried = 0;
  for (Hypothesis& hypothesis : belief.hypotheses) {
    carried += novelty * kCarried * hypothesis.weight;
    hypothesis.weight *= 1 - novelty * kCarried;
  }
  const double entered = novelty * kEntersTheMap * belief.nowhere;
  belief.elsewhere += (1 - kCarriedOutOfTheMap) * carried + entered;
  belief.nowhere += kCarriedOutOfTheMap * carried - entered;
}

}  // namespace bearings
