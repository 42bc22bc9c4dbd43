#include "core/belief/belief.h"

#include <algorithm>

namespace bearings {
namespace {

void Absorb(const Hypothesis& lighter, Hypothesis& heavier) {
  heavier.weight += lighter.weight;
  const double share = lighter.weight / heavier.weight, gap = lighter.speed - heavier.speed;
  heavier.where = Blend(heavier.where, lighter.where, share);
  heavier.proven |= lighter.proven;
  heavier.speed += share * gap;
  heavier.speed_variance =
      std::lerp(heavier.speed_variance, lighter.speed_variance, share) + share * (1 - share) * gap * gap;
}

void SortByWeight(std::vector<Hypothesis>& hypotheses) {
  std::ranges::stable_sort(hypotheses, std::greater(), &Hypothesis::weight);
}

}  // namespace

void Belief::Normalize() {
  std::erase_if(hypotheses, [](const Hypothesis& h) { return !(h.weight > 0); });
  SortByWeight(hypotheses);
  auto kept = hypotheses.begin();
  double total = elsewhere + unlisted + nowhere;
  for (const Hypothesis& next : hypotheses) {
    total += next.weight;
    const auto same = std::find_if(hypotheses.begin(), kept,
                                   [&](const Hypothesis& h) { return SamePose(h.where, next.where); });
    if (same == kept) {
      *kept++ = next;
    } else {
      Absorb(next, *same);
    }
  }
  hypotheses.erase(kept, hypotheses.end());
  SortByWeight(hypotheses);
  for (Hypothesis& hypothesis : hypotheses) hypothesis.weight /= total;
  elsewhere /= total;
  unlisted /= total;
  nowhere /= total;
}

std::optional<Gaussian> Belief::Dissolve(double sigma) {
  std::optional<Gaussian> heaviest;
  std::erase_if(hypotheses, [&](const Hypothesis& hypothesis) {
    if (LargestPositionSigma(hypothesis.where.covariance) <= sigma) return false;
    if (!heaviest && hypothesis.weight > 0.5) heaviest = hypothesis.where;
    elsewhere += hypothesis.weight;
    return true;
  });
  return heaviest;
}

Belief Belief::AllowingForTwins() const {
  Belief belief = *this;
  if (twin_log_odds <= kRuledOut) return belief;
  const double twin = 1 / (1 + std::exp(-twin_log_odds));
  for (Hypothesis& hypothesis : belief.hypotheses) {
    belief.nowhere += twin * hypothesis.weight;
    hypothesis.weight *= 1 - twin;
  }
  belief.twin_log_odds = kRuledOut;
  return belief;
}

void Belief::Prune(size_t count) {
  for (; hypotheses.size() > count; hypotheses.pop_back()) elsewhere += hypotheses.back().weight;
}

}  // namespace bearings
