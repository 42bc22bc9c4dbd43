#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/belief/localizer.h"
#include "server/limits.h"

namespace bearings::server {

/// What a robot says about itself. See RobotSetup in the API.
struct RobotSetup {
  /// Its required confidence and its limit on pixels are the server's to fill in.
  LocalizerOptions options;
  std::vector<bool> as_in_survey;  ///< For each camera.
  std::optional<double> required_confidence;
};

/// The options for one model: the survey's camera spelt out, and the operator's limits applied.
absl::StatusOr<LocalizerOptions> ResolveSetup(const RobotSetup& setup, const Model& model,
                                              const Limits& limits);

/// As Localizer::Process, but an image over the operator's limit on bytes is a fault of its frame.
Answer ProcessWithinLimits(Localizer& localizer, Frame frame, const Limits& limits);

}  // namespace bearings::server
