#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "core/logs/survey_source.h"
#include "core/map/training.h"
#include "server/commands/report.h"

namespace bearings::server {

struct TrainCommand {
  SurveySource survey;
  std::filesystem::path out, same_frame_as;
  CameraChoice camera;
  ReportFlags report;
  TrainOptions options;  ///< Without its camera, model and listener, which come from the fields above.
};

/// Trains, writes the model whole or not at all, and prints its verdict.
absl::Status RunTrain(const TrainCommand& command);

}  // namespace bearings::server
