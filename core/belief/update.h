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
  /// How well recent frames have fitted the best hypothesis. A frame that fits much worse is searched for,
  /// even if it still fits: the robot may have been carried to a look-alike.
  double usual_log_ratio = 0;
  /// A pose to try beside those that the search finds. It gains nothing from having been named.
  std::optional<Gaussian> hint;
};

struct UpdateSummary {
  bool searched = false;      ///< Whether it searched the whole map.
  double best_log_ratio = 0;  ///< Of the hypotheses that it was given, or 0 if none fits.
  double misfit = 1;  ///< That of the likeliest match near the heaviest hypothesis, or 1 if it has none.
};

/// Bayes' rule for one frame.
///
/// Each hypothesis branches into one child for each match near it, and one that keeps the prediction in
/// case the frame shows nothing there. The search turns `elsewhere` into new hypotheses in the same way.
/// Costs one Check a hypothesis, and one Search unless the best hypothesis fits and has no serious rival.
UpdateSummary Update(Evidence& evidence, const MethodTraits& traits, const UpdateOptions& options,
                     Belief& belief);

}  // namespace bearings
