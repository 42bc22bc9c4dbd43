#include "core/belief/update.h"

#include <algorithm>

namespace bearings {
namespace {

/// The whole map is searched while the poses that no hypothesis covers hold more than this.
constexpr double kSearchAbove = 0.002;
/// A hypothesis this much lighter than the best is dropped, unless it fits the frame better.
constexpr double kNegligible = 1e-5;
/// An untrusted prior counts as this share of one match of a search: too little to tip anything.
constexpr double kHintShare = 0.1;

/// A part of the prior, and how well it explains the frame.
struct Branch {
  Hypothesis hypothesis;
  double log_ratio = 0;
};

double ShareLeft(const Matches& result) {
  double left = 1;
  for (const Match& match : result.matches) left -= match.share;
  return std::max(0.0, left);
}

void CheckHypothesis(Evidence& evidence, const Hypothesis& parent, std::vector<Branch>& branches) {
  const Matches result = evidence.Check(parent.where.pose, parent.where.covariance);
  Hypothesis child = parent;
  child.weight *= ShareLeft(result);
  child.fixed = 0;
  branches.push_back({child, result.rest_log_ratio});
  for (const Match& match : result.matches) {
    child.where = Fuse(parent.where, {match.pose, match.covariance});
    child.weight = parent.weight * match.share;
    child.view = match.view;
    child.fixed = match.log_ratio > 0;
    branches.push_back({child, match.log_ratio});
  }
}

/// Turns log ratios into factors on the weights, the largest of which is 1.
class Likelihood {
 public:
  Likelihood(const std::vector<Branch>& branches, double novelty, double look_alike_margin)
      : novelty_(novelty), margin_(look_alike_margin) {
    for (const Branch& branch : branches) {
      if (branch.hypothesis.weight > 0) best_ = std::max(best_, branch.log_ratio);
    }
  }

  double operator()(double log_ratio) const {
    // A pose that fits nearly as well as the best may be its look-alike, seen through other noise.
    const double allowance = std::clamp(log_ratio, 0.0, margin_);
    return std::exp(std::max(-600.0, novelty_ * std::min(0.0, log_ratio + allowance - best_)));
  }

 private:
  double novelty_, margin_, best_ = 0;
};

bool NeedsSearch(const std::vector<Branch>& branches, const Belief& belief, double novelty) {
  const Likelihood likelihood(branches, novelty, 0);
  const double uncovered = (belief.elsewhere + belief.nowhere) * likelihood(0) + belief.unlisted;
  double covered = 0, fixed = 0;
  for (const auto& [hypothesis, log_ratio] : branches) {
    covered += hypothesis.weight * likelihood(log_ratio);
    if (hypothesis.fixed) fixed += hypothesis.weight * likelihood(log_ratio);
  }
  return novelty > 0 && (uncovered > kSearchAbove * covered || fixed < covered / 2);
}

/// Moves the matches' shares of `elsewhere` into new branches, and returns the log ratio of the rest.
double Search(Evidence& evidence, const UpdateOptions& options, Belief& belief,
              std::vector<Branch>& branches) {
  const Matches result = evidence.Search();
  for (const Match& match : result.matches) {
    branches.push_back({{.where = {match.pose, match.covariance},
                         .weight = belief.elsewhere * match.share,
                         .view = match.view,
                         .fixed = match.log_ratio > 0},
                        match.log_ratio});
  }
  if (options.hint && !result.matches.empty()) {
    const double weight = belief.elsewhere * kHintShare * result.matches.front().share;
    CheckHypothesis(evidence, {.where = *options.hint, .weight = weight}, branches);
  }
  belief.elsewhere *= ShareLeft(result);
  return result.rest_log_ratio;
}

}  // namespace

bool Update(Evidence& evidence, const MethodTraits& traits, const UpdateOptions& options, Belief& belief) {
  std::vector<Branch> branches;
  for (const Hypothesis& hypothesis : belief.hypotheses) CheckHypothesis(evidence, hypothesis, branches);
  const bool search = options.must_search || NeedsSearch(branches, belief, options.novelty);
  const double rest_log_ratio = search ? Search(evidence, options, belief, branches) : 0;

  const Likelihood likelihood(branches, options.novelty, traits.look_alike_margin);
  belief.elsewhere *= likelihood(rest_log_ratio);
  belief.nowhere *= likelihood(0);
  for (Branch& branch : branches) branch.hypothesis.weight *= likelihood(branch.log_ratio);

  belief.hypotheses.clear();
  if (!branches.empty()) {
    const Branch& best =
        *std::ranges::max_element(branches, {}, [](const auto& b) { return b.hypothesis.weight; });
    for (const auto& [hypothesis, log_ratio] : branches) {
      const bool gaining = log_ratio > best.log_ratio + traits.look_alike_margin;
      if (gaining || hypothesis.weight > kNegligible * best.hypothesis.weight) {
        belief.hypotheses.push_back(hypothesis);
      }
    }
  }
  belief.Normalize();
  belief.Prune(traits.max_hypotheses);
  return search;
}

}  // namespace bearings
