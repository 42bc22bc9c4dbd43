#include "core/belief/estimate.h"

#include <algorithm>

#include "core/map/map.h"

namespace bearings {
namespace {

double HeadingTolerance(const Map& map, double multiple) {
  return map.info().headings_known ? multiple * kHeadingToleranceRad : kPi;
}

double MassNear(const Belief& belief, const Map& map, const Pose2& centre, double multiple) {
  double mass = 0;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    mass += hypothesis.weight * ProbabilityNear(hypothesis.where, centre, multiple * map.info().tolerance,
                                                HeadingTolerance(map, multiple));
  }
  return std::min(1.0, mass);
}

/// The place nearest to a hypothesis, or -1 if it has left the surveyed area.
int PlaceOf(const Hypothesis& hypothesis, const Map& map) {
  // A little weight on heading tells apart the two directions of a route.
  const int view = map.NearestView(hypothesis.where.pose, map.spacing(), 0.01 * map.spacing());
  const int known = view >= 0 ? view : hypothesis.view;
  return known >= 0 ? map.view(known).place : -1;
}

}  // namespace

bool IsPartOf(const Hypothesis& hypothesis, const Pose2& pose, const Map& map) {
  return Distance(hypothesis.where.pose, pose) <= map.info().tolerance &&
         HeadingGap(hypothesis.where.pose, pose) <= HeadingTolerance(map, 2);
}

std::optional<Mode> FindMode(const Belief& belief, const Map& map) {
  constexpr size_t kCentresTried = 8;
  if (belief.hypotheses.empty()) return std::nullopt;
  Pose2 centre;
  double most = -1;
  for (size_t i = 0; i < std::min(kCentresTried, belief.hypotheses.size()); ++i) {
    const Hypothesis& candidate = belief.hypotheses[i];
    // Its own weight counts a little, so that a pose that has grown vague is not abandoned for a long shot.
    const double mass = MassNear(belief, map, candidate.where.pose, 1) + 0.1 * candidate.weight;
    if (mass > most) {
      most = mass;
      centre = candidate.where.pose;
    }
  }

  Mode mode;
  double fixed = 0;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    if (!IsPartOf(hypothesis, centre, map)) {
      mode.rivals += hypothesis.weight;
      continue;
    }
    if (mode.weight == 0) {
      mode.where = hypothesis.where;
      mode.view = hypothesis.view;
    }
    mode.weight += hypothesis.weight;
    mode.where = Blend(mode.where, hypothesis.where, hypothesis.weight / mode.weight);
    if (hypothesis.fixed) fixed += hypothesis.weight;
  }
  mode.fixed = fixed > mode.weight / 2;
  mode.confidence = MassNear(belief, map, mode.where.pose, 1);
  mode.risk = 1 - MassNear(belief, map, mode.where.pose, 2);
  return mode;
}

std::optional<Mode> FindBestPlace(const Belief& belief, const Map& map) {
  const Posterior posterior = Summarize(belief, map, 1);
  if (posterior.places.empty()) return std::nullopt;
  const PlaceProbability& best = posterior.places.front();
  const Hypothesis& heaviest =
      *std::ranges::find(belief.hypotheses, best.place, [&](const Hypothesis& h) { return PlaceOf(h, map); });
  const Place& place = map.places()[best.place];
  return Mode{.where = {{place.x, place.y, best.yaw}, heaviest.where.covariance},
              .view = heaviest.view,
              .weight = best.probability,
              .confidence = best.probability,
              .risk = 0,
              .rivals = posterior.other_places,
              .fixed = heaviest.fixed != 0};
}

Posterior Summarize(const Belief& belief, const Map& map, int count) {
  Posterior posterior{.other_places = 1 - belief.nowhere, .nowhere = belief.nowhere};
  std::vector<PlaceProbability>& places = posterior.places;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    const int place = PlaceOf(hypothesis, map);
    if (place < 0) continue;
    const auto listed = std::ranges::find(places, place, &PlaceProbability::place);
    if (listed == places.end()) {
      places.push_back({place, hypothesis.weight, hypothesis.where.pose.yaw});
    } else {
      listed->probability += hypothesis.weight;
    }
  }
  std::ranges::stable_sort(places, std::greater(), &PlaceProbability::probability);
  places.resize(std::min<size_t>(places.size(), count));
  for (const PlaceProbability& place : places) posterior.other_places -= place.probability;
  posterior.other_places = std::max(0.0, posterior.other_places);
  return posterior;
}

PosteriorTable Tabulate(const Belief& belief, const Map& map, int headings) {
  PosteriorTable table{headings, std::vector<float>(map.places().size() * headings), belief.nowhere};
  double uncovered = belief.elsewhere + belief.unlisted;
  for (const Hypothesis& hypothesis : belief.hypotheses) {
    const int place = PlaceOf(hypothesis, map);
    const long heading = std::lround(hypothesis.where.pose.yaw / (2 * kPi) * headings) + headings;
    if (place < 0) {
      uncovered += hypothesis.weight;
    } else {
      table.probabilities[static_cast<size_t>(place) * headings + heading % headings] += hypothesis.weight;
    }
  }
  for (float& probability : table.probabilities) probability += uncovered / table.probabilities.size();
  return table;
}

}  // namespace bearings
