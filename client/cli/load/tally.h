#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/load/histogram.h"
#include "core/formats/accuracy.h"

namespace bearings::cli {

/// What became of a run's frames. Each that was offered is answered, dropped or an error.
struct Tally {
  /// Accuracy is measured on this many answers, which bounds the memory of a long run.
  static constexpr size_t kMaxOutcomes = 2'000'000;

  int robots = 0;
  int64_t offered = 0, sent = 0, answered = 0, localized = 0;
  int64_t dropped = 0;  ///< Passed over for a newer frame, by the robot or by the server.
  int64_t errors = 0;   ///< Lost with a stream, or never answered.
  int64_t faults = 0;   ///< Answered, but with no evidence from the image.
  int64_t reconnects = 0;
  /// For every frame offered after the ramp: from when it was due to the first answer that is as new.
  Histogram latencies_ms;
  Histogram lags_ms;  ///< How late the tester itself was with each.
  std::vector<Outcome> outcomes;
  absl::Status first_error;
};

/// A tally in figures.
struct Report {
  Report(Tally tally, const AccuracyOptions& options);

  double Percent(int64_t count) const { return 100.0 * count / std::max<int64_t>(tally.offered, 1); }
  std::string Text() const;
  std::string Json(std::optional<int> capacity) const;

  Tally tally;
  double p50_ms, p90_ms, p99_ms, p999_ms, max_ms, lag_p99_ms;
  std::optional<Accuracy> accuracy;
};

}  // namespace bearings::cli
