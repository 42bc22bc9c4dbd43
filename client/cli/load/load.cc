#include "client/cli/load/load.h"

#include <absl/functional/function_ref.h>
#include <absl/strings/str_join.h>

#include "bearings/v1/localization.pb.h"
#include "bearings/v1/models.pb.h"
#include "client/cli/frames.h"
#include "client/cli/load/fleet.h"
#include "client/terminal/process.h"
#include "core/formats/status.h"

namespace bearings::cli {
namespace {

constexpr double kCapacityP99Ms = 50, kCapacityAnsweredPct = 99;
constexpr int kMostRobots = 16'384;

using Trial = absl::FunctionRef<Report(int robots)>;

absl::Status CheckThresholds(const Report& report, const LoadOptions& options) {
  if (report.tally.answered == 0) {
    return report.tally.first_error.ok() ? absl::UnavailableError("no frame was answered")
                                         : report.tally.first_error;
  }
  std::vector<std::string> misses;
  const auto check = [&](const char* flag, std::optional<double> bound, double sign, double value) {
    if (bound && sign * value > sign * *bound)
      misses.push_back(absl::StrFormat("%s %g: %.4g", flag, *bound, value));
  };
  check("--max-p99-ms", options.max_p99_ms, 1, report.p99_ms);
  check("--min-answered-pct", options.min_answered_pct, -1, report.Percent(report.tally.answered));
  check("--min-localized-pct", options.min_localized_pct, -1, report.Percent(report.tally.localized));
  check("--max-wrong-pct", options.max_wrong_pct, 1, report.accuracy.value_or(Accuracy{}).wrong_pct);
  return misses.empty() ? absl::OkStatus()
                        : absl::FailedPreconditionError("missed " + absl::StrJoin(misses, "; "));
}

void Print(const Report& report, const LoadOptions& options, std::optional<int> capacity) {
  if (const absl::Status& error = report.tally.first_error; !error.ok() && report.tally.answered > 0) {
    absl::FPrintF(stderr, "the first error: %s\n", error.message());
  }
  absl::PrintF("%s", options.json ? report.Json(capacity) : report.Text());
  if (capacity && !options.json) absl::PrintF("capacity  %d robots at %g Hz\n", *capacity, options.hz);
}

/// Doubles the robots until a trial fails, and then halves the gap until it is within 5%.
absl::Status FindCapacity(LoadOptions options, Trial trial) {
  options.max_p99_ms = options.max_p99_ms.value_or(kCapacityP99Ms);
  options.min_answered_pct = options.min_answered_pct.value_or(kCapacityAnsweredPct);
  int passed = 0, failed = kMostRobots + 1;
  std::optional<Report> best;
  absl::Status verdict;
  for (int robots = std::min(options.robots, kMostRobots); failed - passed > std::max(1, passed / 20);) {
    Report report = trial(robots);
    verdict = CheckThresholds(report, options);
    absl::FPrintF(stderr, "%d robots: p99 %.1f ms, own lag %.1f ms: %s\n", robots, report.p99_ms,
                  report.lag_p99_ms, verdict.ok() ? "ok" : verdict.message());
    (verdict.ok() ? passed : failed) = robots;
    if (verdict.ok()) best = std::move(report);
    robots = failed > kMostRobots ? std::min(2 * passed, kMostRobots) : (passed + failed) / 2;
  }
  if (!best) return WithContext(verdict, "with even one robot");
  Print(*best, options, passed);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunLoad(const LoadOptions& options) {
  terminal::AllowManyConnections();
  ASSIGN_OR_RETURN(const Manifest frames, ReadFrames(options.frames));
  if (options.max_wrong_pct && !frames.rows.front().pose) {
    return Invalid("--max-wrong-pct needs true poses, and %s has none", options.frames.string());
  }
  ASSIGN_OR_RETURN(const Course course, Course::Load(frames, options.hz));
  v1::OpenSession open;
  RETURN_IF_ERROR(WriteOpenSession(options.target, frames.path, &open));
  v1::ModelInfo model;
  {
    ASSIGN_OR_RETURN(const client::Link link, options.target.servers.Connect());
    RETURN_IF_ERROR(Describe(link, open, &model));
  }
  const auto trial = [&](int robots) {
    return Report(RunFleet(options, robots, open, course), AccuracyOptionsFor(frames, model));
  };
  if (options.find_capacity) return FindCapacity(options, trial);
  const Report report = trial(options.robots);
  Print(report, options, std::nullopt);
  return CheckThresholds(report, options);
}

}  // namespace bearings::cli
