#include "core/features/fast/geometry/geometric_evidence.h"

#include <algorithm>

#include "core/belief/belief.h"

namespace bearings {
namespace {

/// A fit's score is its log odds as the best of a whole map. At a predicted pose it has had far fewer
/// chances to arise by luck, and is worth this much more: nine in ten fits at an unrelated pose score below
/// -6.5 on most sites, and below -4.2 among identical racks.
constexpr double kPredictedBonus = 5.5;
/// In a search, the mean ratio of the poses that it did not list: how often it misses the right one.
constexpr double kSearchMisses = 0.4;
/// How often a frame that should fit its true pose does not, because the view is blocked or has changed.
constexpr double kCheckMisses = 0.1;

/// Two alike is a pair. A third as good suggests a row of them, of which a search finds only a few.
double Overflow(const std::vector<Match>& best_first) {
  constexpr double kWithThreeAlike = 0.3;
  return best_first.size() < 3
             ? 0
             : kWithThreeAlike * std::exp(best_first[2].log_ratio - best_first[0].log_ratio);
}

/// From 0 to 1: how far a frame could have fitted, and so how far a misfit counts against the pose.
double Testability(const Agreement& cells, const Covariance& predicted, double reach) {
  const auto enough = [](double amount, double needed) { return std::min(1.0, amount / needed); };
  const double has_edges = enough(cells.textured, 0.3);
  const double has_points =
      enough(cells.explained + cells.contradicted, 60) * enough(1 - cells.uncovered_share, 0.4);
  const double can_converge =
      enough(reach / 6, LargestPositionSigma(predicted)) * enough(0.2, std::sqrt(predicted[8]));
  return has_edges * has_points * can_converge;
}

/// Odometry slips now and then, so a fit far from the prediction is unlikely but not ruled out: the
/// penalty grows only with the log of the squared distance, beyond what 90% of fits reach.
double SurprisePenalty(double squared_distance) {
  constexpr double kUsual = 6, kPower = 3;
  return kPower * std::log(std::max(1.0, squared_distance / kUsual));
}

}  // namespace

Matches GeometricEvidence::Search() {
  // With this share, the posterior of a first frame is the one that training calibrated.
  const Belief first;
  const double share = (kSearchMisses + first.nowhere / first.elsewhere) * std::exp(-kPredictedBonus);
  // The score is already the odds of being within the tolerance, so doubt must not count a second time.
  constexpr double kWidest = 0.3;  // In tolerances.
  Matches result{.rest_log_ratio = std::log(kSearchMisses)};
  for (const Fit& fit : matcher_.Search(std::bind_front(&Confidence::Settles, &site_.confidence))) {
    const Gaussian where =
        site_.confidence.Where(fit, kWidest * site_.tolerance, kWidest * kHeadingToleranceRad);
    result.matches.push_back(ToMatch(fit, where, share));
  }
  std::ranges::sort(result.matches, std::greater(), &Match::log_ratio);
  result.overflow = Overflow(result.matches);
  return result;
}

Matches GeometricEvidence::Check(const Pose2& pose, const Covariance& covariance) {
  constexpr double kUsualDoubt = 4;  // What Where multiplies the covariance by, for a middling fit.
  const Gaussian predicted = Compose({pose, covariance}, eye_.robot_from_eye);
  const std::optional<Fit> fit =
      matcher_.Track(predicted, kUsualDoubt * site_.confidence.calibration().covariance_scale);
  if (!fit) return {};
  const double reach = site_.scene.reach();
  const double missed = std::pow(kCheckMisses, Testability(fit->agreement, predicted.covariance, reach));
  Match match = ToMatch(*fit, site_.confidence.Where(*fit, reach), 1 - missed);
  match.log_ratio -=
      SurprisePenalty(Whitener(Sum(covariance, match.covariance)).SquaredDistance(pose, match.pose));
  return {{match}};
}

Match GeometricEvidence::ToMatch(const Fit& fit, const Gaussian& map_from_eye, double share) const {
  const Gaussian robot = Compose(map_from_eye, eye_.robot_from_eye.Inverse());
  constexpr double kFewCells = 10;  // So that a blank wall contradicts nothing.
  const Agreement& cells = fit.agreement;
  const double misfit = cells.contradicted / (cells.explained + cells.contradicted + kFewCells);
  return {robot.pose,
          robot.covariance,
          fit.view,
          share,
          site_.confidence.Score(fit) + kPredictedBonus,
          misfit,
          site_.confidence.TwinLogRatio(fit),
          site_.confidence.dropped_twin(fit.view) != nullptr};
}

}  // namespace bearings
