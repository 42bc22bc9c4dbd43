#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <optional>

#include "client/cli/target.h"

namespace bearings::cli {

/// `bearings load --help` explains each.
struct LoadOptions {
  Target target;
  std::filesystem::path frames;
  int robots = 10;
  double hz = 10;
  double seconds = 10;
  std::optional<double> ramp_seconds;
  int in_flight = 2;
  double reconnect_seconds = 0;
  bool json = false, find_capacity = false;
  std::optional<double> max_p99_ms, min_answered_pct, min_localized_pct, max_wrong_pct;

  double Ramp() const { return ramp_seconds.value_or(seconds / 10); }
};

absl::Status RunLoad(const LoadOptions& options);

}  // namespace bearings::cli
