#pragma once

#include <optional>

#include "core/belief/answer.h"
#include "core/belief/belief.h"

namespace bearings {

class Map;

/// The likeliest pose, and how far it can be trusted.
struct Mode {
  Gaussian where;
  int view = -1;
  double weight = 0;      ///< Of the hypotheses that make it up.
  double confidence = 0;  ///< P(the truth is within the tolerance).
  double risk = 1;        ///< P(the truth is beyond twice the tolerance).
  double rivals = 0;      ///< The weight of the hypotheses elsewhere.
  bool fixed = false;     ///< Whether the last usable frame supported it.
};

/// Whether a hypothesis is near enough to a pose to count as the same answer.
bool IsPartOf(const Hypothesis& hypothesis, const Pose2& pose, const Map& map);

/// Finds the pose with the most probability within the map's tolerance. It averages only hypotheses
/// that are within that tolerance, so it is never half way between look-alikes.
std::optional<Mode> FindMode(const Belief& belief, const Map& map);

/// The eigenspace paper's answer: the likeliest place, with its share of the belief as the confidence.
std::optional<Mode> FindBestPlace(const Belief& belief, const Map& map);

/// The likeliest `count` places.
Posterior Summarize(const Belief& belief, const Map& map, int count);

/// The belief by place and heading, with what no hypothesis covers spread evenly.
PosteriorTable Tabulate(const Belief& belief, const Map& map, int headings);

}  // namespace bearings
