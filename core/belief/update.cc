#include "core/belief/update.h"

#include <algorithm>

namespace bearings {
namespace {

/// The whole map is searched while the poses that no hypothesis covers hold more than this.
constexpr double kSearchAbove = 0.002;
constexpr double kSuddenDrop = 7.0;  ///< In log ratio.
/// A hypothesis this much lighter than the best is dropped, unless it fits the frame better.
constexpr double kNegligible = 1e-5;
/// An untrusted prior counts as this share of one match of a search: too little to tip anything.
constexpr double kHintShare = 0.1;
/// When a search overflows, about this many poses like the best are thought to be left.
constexpr double kUnlistedForEachListed = 3;
/// A claimed pose whose check is likelier than this to miss has driven, or turned, out of what was surveyed.
constexpr double kUntested = 0.35;

/// A part of the prior, and how well it explains the frame.
struct Branch {
  Hypothesis hypothesis;
  double log_ratio = 0;
  bool repeats = false;  ///< Whether it matches the same view as it did in the last frame.
  double twin_log_ratio = 0;
  bool twin_is_known = false;
};

double ShareLeft(const Matches& result) {
  double left = 1;
  for (const Match& match : result.matches) left -= match.share;
  return std::max(0.0, left);
}

struct Checked {
  double misfit = 1;
  double untested = 1;  ///< The chance that the frame would not have fitted even at the right pose.
};

Checked CheckHypothesis(Evidence& evidence, const Hypothesis& parent, double selection_bias,
                        std::vector<Branch>& branches) {
  const Matches result = evidence.Check(parent.where.pose, parent.where.covariance);
  Hypothesis child = parent;
  child.weight *= ShareLeft(result);
  child.fixed = 0;
  branches.push_back({child, result.rest_log_ratio});
  for (const Match& match : result.matches) {
    child.where = Fuse(parent.where, {match.pose, match.covariance});
    child.weight = parent.weight * match.share;
    child.view = match.view;
    child.counted_view = match.view;
    const double log_ratio = match.log_ratio - (parent.proven ? 0 : selection_bias);
    child.fixed = log_ratio > 0;
    branches.push_back(
        {child, log_ratio, match.view == parent.counted_view, match.twin_log_ratio, match.twin_is_known});
  }
  if (result.matches.empty()) return {};
  const Checked checked{result.matches.front().misfit, ShareLeft(result)};
  if (result.matches.size() != 1) return checked;
  // Whether this one fit is real does not depend on how new the frame is. Only its weight as evidence does.
  Branch &missed = branches[branches.size() - 2], &matched = branches.back();
  const double share = result.matches.front().share, largest = std::max(missed.log_ratio, matched.log_ratio);
  const double real = share * std::exp(matched.log_ratio - largest);
  const double total = real + (1 - share) * std::exp(missed.log_ratio - largest);
  if (!(total > 0)) return checked;
  matched.hypothesis.weight = parent.weight * real / total;
  missed.hypothesis.weight = parent.weight - matched.hypothesis.weight;
  missed.log_ratio = matched.log_ratio = largest + std::log(total);
  missed.repeats = matched.repeats;
  return checked;
}

/// A stored view that resembles a whole stretch of frames is one coincidence, not one for each frame. So
/// matching the same view again does no better than moving on does.
void DiscountRepeats(std::vector<Branch>& branches) {
  double moving_on = 0;
  for (const Branch& branch : branches)
    moving_on = std::max(moving_on, branch.repeats ? 0 : branch.log_ratio);
  for (Branch& branch : branches) branch.log_ratio = std::min(branch.log_ratio, moving_on);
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
  const double uncovered = (belief.elsewhere + belief.unlisted + belief.nowhere) * likelihood(0);
  double covered = 0, fixed = 0;
  for (const Branch& branch : branches) {
    const double weight = branch.hypothesis.weight * likelihood(branch.log_ratio);
    covered += weight;
    if (branch.hypothesis.fixed) fixed += weight;
  }
  return novelty > 0 && (uncovered > kSearchAbove * covered || fixed < covered / 2);
}

/// What a search leaves uncovered: the log ratios of `elsewhere` and of `unlisted`.
struct Uncovered {
  double elsewhere = 0, unlisted = 0;
};

/// Moves the matches' shares of `elsewhere`, and some of `unlisted`, into new branches.
Uncovered Search(Evidence& evidence, const MethodTraits& traits, const UpdateOptions& options, Belief& belief,
                 std::vector<Branch>& branches) {
  const Matches result = evidence.Search();
  const size_t checked = branches.size();
  Uncovered uncovered{result.rest_log_ratio, result.rest_log_ratio};
  // The share of `unlisted` that each new pose takes, on the same scale as the hypotheses that it joins.
  const double surfaced = belief.unlisted * (1 - result.overflow) *
                          std::exp(-options.novelty * traits.selection_bias) /
                          std::max<size_t>(1, result.matches.size());
  double new_weight = 0;
  for (const Match& match : result.matches) {
    const Gaussian where{match.pose, match.covariance};
    const bool known =
        surfaced > 0 && std::any_of(branches.begin(), branches.begin() + checked, [&](const Branch& branch) {
          return SamePose(branch.hypothesis.where, where);
        });
    branches.push_back({{.where = where,
                         .weight = belief.elsewhere * match.share + (known ? 0 : surfaced),
                         .view = match.view,
                         .counted_view = match.view,
                         .fixed = match.log_ratio > 0},
                        match.log_ratio,
                        false,
                        match.twin_log_ratio,
                        match.twin_is_known});
    uncovered.unlisted = std::max(uncovered.unlisted, match.log_ratio - traits.selection_bias);
    new_weight = belief.elsewhere * match.share;
  }
  if (options.hint && !result.matches.empty()) {
    // It was checked with no rival beside it, so it may not score above those that had to face theirs.
    const size_t listed = branches.size();
    const double best = std::ranges::max(result.matches, {}, &Match::log_ratio).log_ratio;
    CheckHypothesis(evidence, {.where = *options.hint, .weight = kHintShare * new_weight}, 0, branches);
    for (size_t i = listed; i < branches.size(); ++i)
      branches[i].log_ratio = std::min(branches[i].log_ratio, best);
  }
  // Look-alikes that are still unlisted fit this frame as well as the best that was listed.
  belief.unlisted =
      result.overflow * (belief.unlisted + kUnlistedForEachListed * new_weight *
                                               std::exp(options.novelty * traits.selection_bias));
  belief.elsewhere *= ShareLeft(result);
  return uncovered;
}

/// A sequential test. Each pose that has yet to be claimed is under suspicion, and so is a claimed one until
/// some metres of frames have shown what its look-alikes lack.
void WeighTwin(const Branch& best, bool left_the_map, double novelty, double& log_odds) {
  // The first lets one good frame make a claim. The second lets about two metres of them undo a long stay
  // outside the map, which is more than a coincidence there lasts.
  constexpr double kPrior = -5, kMost = 7;
  if (novelty == 0) return;
  // A twin is no long shot if it is known, or if a robot that drove out of the map seems to have jumped
  // back in.
  constexpr double kSuspected = -1;
  if (!best.hypothesis.proven)
    log_odds = std::max(log_odds, left_the_map || best.twin_is_known ? kSuspected : kPrior);
  if (log_odds <= Belief::kRuledOut) return;
  log_odds = std::clamp(log_odds + novelty * best.twin_log_ratio, Belief::kRuledOut, kMost);
}

}  // namespace

UpdateSummary Update(Evidence& evidence, const MethodTraits& traits, const UpdateOptions& options,
                     Belief& belief) {
  std::vector<Branch> branches;
  Checked heaviest;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    const Checked checked = CheckHypothesis(evidence, hypothesis, traits.selection_bias, branches);
    if (&hypothesis == &belief.hypotheses.front()) heaviest = checked;
  }
  const bool left_the_map =
      !belief.hypotheses.empty() && belief.hypotheses.front().proven && heaviest.untested > kUntested;
  if (!traits.has_geometry) DiscountRepeats(branches);
  double best_log_ratio = 0;
  for (const Branch& branch : branches) best_log_ratio = std::max(best_log_ratio, branch.log_ratio);
  const bool dropped = options.novelty > 0 && best_log_ratio < options.usual_log_ratio - kSuddenDrop;
  const bool search = options.must_search || dropped || NeedsSearch(branches, belief, options.novelty);
  const Uncovered uncovered = search ? Search(evidence, traits, options, belief, branches) : Uncovered{};

  // The differences within one frame are calibrated. It is only their sum over frames that runs away.
  const Likelihood likelihood(branches, options.novelty,
                              belief.hypotheses.empty() ? 0 : traits.look_alike_margin);
  belief.elsewhere *= likelihood(uncovered.elsewhere);
  belief.unlisted *= likelihood(uncovered.unlisted);
  belief.nowhere *= likelihood(0);
  for (Branch& branch : branches) branch.hypothesis.weight *= likelihood(branch.log_ratio);

  belief.hypotheses.clear();
  if (!branches.empty()) {
    const Branch& best =
        *std::ranges::max_element(branches, {}, [](const auto& b) { return b.hypothesis.weight; });
    if (traits.tells_twins) WeighTwin(best, left_the_map, options.novelty, belief.twin_log_odds);
    for (const Branch& branch : branches) {
      const Hypothesis& hypothesis = branch.hypothesis;
      const bool gaining = branch.log_ratio > best.log_ratio + traits.look_alike_margin;
      if (gaining || hypothesis.weight > kNegligible * best.hypothesis.weight) {
        belief.hypotheses.push_back(hypothesis);
      }
    }
  }
  belief.Normalize();
  belief.Prune(traits.max_hypotheses);
  return {search, best_log_ratio, heaviest.misfit};
}

}  // namespace bearings
