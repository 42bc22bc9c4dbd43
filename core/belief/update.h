#pragma once

#include <optional>

#include "core/belief/belief.h"
#include "core/features/method.h"

namespace bearings {

struct UpdateOptions {
  /// The power to which the likelihood is raised: 1 for a frame that is independent of those before it.
  /// At 0 the poses are refined and the weights stay as they are.
  double novelty = 1;
  /// Search the whole map even if the best hypothesis explains the frame.
  bool must_search = false;
  /// A pose to try beside those that the search finds. It gains nothing from having been named.
  std::optional<Gaussian> hint;
};

/// Bayes' rule for one frame. Returns whether it searched the whole map.
///
/// Each hypothesis branches into one child for each match near it, and one that keeps the prediction in
/// case the frame shows nothing there. The search turns `elsewhere` into new hypotheses in the same way.
/// Costs one Check a hypothesis, and one Search unless the best hypothesis fits and has no serious rival.
bool Update(Evidence& evidence, const MethodTraits& traits, const UpdateOptions& options, Belief& belief);

}  // namespace bearings
