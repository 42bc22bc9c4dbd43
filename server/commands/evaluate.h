#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/formats/camera_choice.h"
#include "server/commands/report.h"
#include "server/evaluation/run.h"

namespace bearings::server {

struct EvaluateCommand {
  std::filesystem::path frames, survey;
  std::vector<std::string> models, methods;
  CameraChoice camera;  ///< For both the frames and the survey.
  RunOptions run;
  ReportFlags report;
  double tolerance = 0.5;
  int folds = 5;
  bool ignore_headings = false, json = false;
};

/// Prints a row for each model, then for each method.
absl::Status RunEvaluate(const EvaluateCommand& command);

}  // namespace bearings::server
