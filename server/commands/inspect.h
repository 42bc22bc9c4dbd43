#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "server/commands/report.h"

namespace bearings::server {

struct InspectCommand {
  std::filesystem::path model;
  ReportFlags report;
};

/// Prints what a model is made of, its verdict and all the advice.
absl::Status RunInspect(const InspectCommand& command);

}  // namespace bearings::server
