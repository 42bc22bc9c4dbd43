#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/logs/survey_source.h"
#include "core/map/training.h"
#include "server/commands/report.h"

namespace bearings::server {

/// What both ways to make a model are told. Each writes it whole or not at all, and prints its verdict.
struct ModelCommand {
  SurveySource survey;
  CameraChoice camera;
  std::filesystem::path out;
  ReportFlags report;
  TrainOptions options;  ///< Without its camera, model and listener, which come from the other fields.
};

struct TrainCommand : ModelCommand {
  std::filesystem::path same_frame_as;
};

struct ReviseCommand : ModelCommand {
  std::filesystem::path model;
  std::vector<std::string> dropped_regions, dropped_surveys;
};

absl::Status RunTrain(const TrainCommand& command);
absl::Status RunRevise(const ReviseCommand& command);

}  // namespace bearings::server
