#include "client/cli/load/tally.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace bearings::cli {
namespace {

/// To a microsecond.
double Percentile(const Histogram& values, double percent) {
  return std::round(1000 * values.Percentile(percent)) / 1000;
}

}  // namespace

Report::Report(Tally counted, const AccuracyOptions& options)
    : tally(std::move(counted)),
      p50_ms(Percentile(tally.latencies_ms, 50)),
      p90_ms(Percentile(tally.latencies_ms, 90)),
      p99_ms(Percentile(tally.latencies_ms, 99)),
      p999_ms(Percentile(tally.latencies_ms, 99.9)),
      max_ms(Percentile(tally.latencies_ms, 100)),
      lag_p99_ms(Percentile(tally.lags_ms, 99)) {
  if (!tally.outcomes.empty()) accuracy = MeasureAccuracy(tally.outcomes, options);
}

std::string Report::Text() const {
  return absl::StrFormat(
      "robots    %d, with %d reconnects\n"
      "frames    %d offered, %d sent, %d answered (%.2f%%), %d dropped, %d errors\n"
      "answers   %d localized (%.2f%% of offered), %d with a fault\n"
      "latency   p50 %.1f ms, p90 %.1f, p99 %.1f, p99.9 %.1f, max %.1f\n"
      "own lag   p99 %.1f ms\n%s",
      tally.robots, tally.reconnects, tally.offered, tally.sent, tally.answered, Percent(tally.answered),
      tally.dropped, tally.errors, tally.localized, Percent(tally.localized), tally.faults, p50_ms, p90_ms,
      p99_ms, p999_ms, max_ms, lag_p99_ms, accuracy ? "accuracy  " + Summary(*accuracy) + "\n" : "");
}

std::string Report::Json(std::optional<int> capacity) const {
  nlohmann::ordered_json json = {{"robots", tally.robots},
                                 {"offered", tally.offered},
                                 {"sent", tally.sent},
                                 {"answered", tally.answered},
                                 {"localized", tally.localized},
                                 {"dropped", tally.dropped},
                                 {"errors", tally.errors},
                                 {"faults", tally.faults},
                                 {"reconnects", tally.reconnects},
                                 {"p50_ms", p50_ms},
                                 {"p90_ms", p90_ms},
                                 {"p99_ms", p99_ms},
                                 {"p999_ms", p999_ms},
                                 {"max_ms", max_ms},
                                 {"lag_p99_ms", lag_p99_ms}};
  if (accuracy) {
    json["accuracy"] = {{"right_pct", accuracy->right_pct},
                        {"claimed_pct", accuracy->claimed_pct},
                        {"off_pct", accuracy->off_pct},
                        {"wrong_pct", accuracy->wrong_pct},
                        {"median_error", accuracy->median_error}};
  }
  if (capacity) json["capacity"] = *capacity;
  return json.dump() + "\n";
}

}  // namespace bearings::cli
