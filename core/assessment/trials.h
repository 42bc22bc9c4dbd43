#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <span>
#include <vector>

#include "core/formats/accuracy.h"

namespace bearings {

class Model;
struct TrainListener;

/// How a model is tested on its own survey.
struct TrialRules {
  /// The views this near to the tested one are hidden, so it has to be found from other spots.
  double hidden_radius = 0;
  /// Without geometry the best possible answer is then the next view, so the tolerance reaches that far.
  AccuracyOptions judged_by;

  static TrialRules For(const Model& model);
};

/// One view's image, answered as a lost robot's would be: by the same filter and the same rule for claims.
struct Trial {
  int view = 0;
  Outcome outcome;
  bool right = false;
  bool tracked = false;  ///< With geometry: a robot that already knew this pose would have had a fix.
  int rival = -1;        ///< A view of another place that got a serious share of the belief, if any.
  double rival_probability = 0;
};

enum class Conditions {
  kAsSurveyed,
  kDegraded,  ///< Relit, shadowed, partly covered and noisy: a stand-in for another day.
};

/// Runs on every core, and gives the same trials every time. Each costs one search of the map.
absl::StatusOr<std::vector<Trial>> RunTrials(const std::shared_ptr<const Model>& model,
                                             std::span<const int> views, Conditions conditions,
                                             const TrainListener& listener);

/// At most `count` of the views, spread evenly through them with no period that a survey's turns could share.
std::vector<int> SpreadSample(std::span<const int> views, size_t count);

/// The views whose poses training did not believe, and all the others.
std::vector<int> LeftOutViews(const Model& model);
std::vector<int> KeptViews(const Model& model);

}  // namespace bearings
