#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "core/logs/survey_source.h"
#include "core/map/training.h"

namespace bearings::server {

struct TrainCommand {
  SurveySource survey;
  std::filesystem::path out, same_frame_as;
  CameraChoice camera;
  TrainOptions options;  ///< Without its camera, model and listener, which come from the fields above.
};

/// Trains, and writes the model whole or not at all.
absl::Status RunTrain(const TrainCommand& command);

}  // namespace bearings::server
