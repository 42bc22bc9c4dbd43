#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/belief/gaussian.h"

namespace bearings {

/// One pose that the robot may have.
struct Hypothesis {
  Gaussian where;
  double weight = 0;
  /// Without odometry: how fast it walks along the survey, in views a frame. A robot that has just been
  /// found is thought to go forwards at about the surveyor's pace.
  double speed = 1, speed_variance = 1;
  int32_t view = -1;          ///< The view that it is at.
  int32_t counted_view = -1;  ///< The view that it last matched.
  int32_t fixed = 0;          ///< 1 if the last usable frame supported it.
  int32_t proven = 0;         ///< 1 if it descends from a pose that was claimed, and has met no rival since.
};

/// A probability distribution over the robot's pose, in a few KB on any map. The weights add up to 1.
struct Belief {
  std::vector<Hypothesis> hypotheses;  ///< The heaviest first.
  double elsewhere = 0.9;              ///< Spread evenly over the map.
  /// At look-alikes of the hypotheses that no search has listed yet. Unlike `elsewhere`, these poses are
  /// expected to go on fitting the frames.
  double unlisted = 0;
  double nowhere = 0.1;  ///< Outside the map, where nothing looks like it.
  /// That the robot is not at the best hypothesis but at a look-alike of it outside the map, such as an aisle
  /// that was not surveyed. That would fit frame after frame, so it is weighed apart from the rest.
  double twin_log_odds = kRuledOut;
  static constexpr double kRuledOut = -40;

  /// The belief to act on: that chance is moved from the hypotheses to `nowhere`.
  Belief AllowingForTwins() const;

  /// Sorts the hypotheses, merges those at the same pose, and scales the weights to add up to 1.
  void Normalize();

  /// Keeps the heaviest `count` hypotheses.
  void Prune(size_t count);

  /// Turns the hypotheses whose position is vaguer than `sigma` into `elsewhere`, and returns any that had
  /// most of the belief.
  std::optional<Gaussian> Dissolve(double sigma);
};

}  // namespace bearings
