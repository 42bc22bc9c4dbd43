#include "core/formats/accuracy.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace bearings {
namespace {

constexpr int kConfidenceBins = 10;
constexpr double kMiss = std::numeric_limits<double>::infinity();

bool HasGuess(const Outcome& outcome) { return outcome.estimate && outcome.estimate->IsFinite(); }

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Outcome Outcome::Of(const Answer& answer, const Pose2& truth) {
  return {truth, answer.estimate ? std::optional(answer.estimate->map_from_robot) : std::nullopt,
          answer.state == State::kLocalized, answer.confidence};
}

Nearness NearnessOf(const Outcome& outcome, const AccuracyOptions& options) {
  if (!HasGuess(outcome)) return Nearness::kWrong;
  const double tolerances =
      std::max(Distance(*outcome.estimate, outcome.truth) / options.tolerance,
               options.headings ? HeadingGap(*outcome.estimate, outcome.truth) / kHeadingToleranceRad : 0);
  return tolerances <= 1 ? Nearness::kRight : tolerances <= 2 ? Nearness::kOff : Nearness::kWrong;
}

Accuracy MeasureAccuracy(std::span<const Outcome> outcomes, const AccuracyOptions& options) {
  Accuracy accuracy{.count = static_cast<int>(outcomes.size())};
  if (outcomes.empty()) return accuracy;

  int right_count = 0, claimed_count = 0, wrong_count = 0, off_count = 0;
  std::vector<double> distances, turns;
  std::array<double, kConfidenceBins> surplus{};
  for (const Outcome& outcome : outcomes) {
    const bool guessed = HasGuess(outcome);
    distances.push_back(guessed ? Distance(*outcome.estimate, outcome.truth) : kMiss);
    turns.push_back(guessed ? HeadingGap(*outcome.estimate, outcome.truth) : kMiss);
    const Nearness nearness = NearnessOf(outcome, options);
    const bool right = nearness == Nearness::kRight;
    right_count += right;
    claimed_count += outcome.localized && right;
    wrong_count += outcome.localized && nearness == Nearness::kWrong;
    off_count += outcome.localized && nearness == Nearness::kOff;
    const double confidence = guessed && outcome.confidence > 0 ? std::min(outcome.confidence, 1.0) : 0;
    surplus[std::min<int>(confidence * kConfidenceBins, kConfidenceBins - 1)] += confidence - right;
  }

  const auto percent = [&](double count) { return 100 * count / accuracy.count; };
  accuracy.right_pct = percent(right_count);
  accuracy.claimed_pct = percent(claimed_count);
  accuracy.wrong_pct = percent(wrong_count);
  accuracy.off_pct = percent(off_count);
  accuracy.median_error = Median(std::move(distances));
  if (options.headings) accuracy.median_heading_deg = Degrees(Median(std::move(turns)));
  for (const double gap : surplus) accuracy.calibration_pct += percent(std::abs(gap));
  return accuracy;
}

std::string Summary(const Accuracy& accuracy) {
  const std::string heading =
      accuracy.median_heading_deg ? absl::StrFormat(" and %.1f°", *accuracy.median_heading_deg) : "";
  return absl::StrFormat(
      "right %.1f%%, claimed %.1f%%, off %.1f%%, wrong %.2f%%, median error %.3f%s, calibration gap %.1f "
      "points, of %d",
      accuracy.right_pct, accuracy.claimed_pct, accuracy.off_pct, accuracy.wrong_pct, accuracy.median_error,
      heading, accuracy.calibration_pct, accuracy.count);
}

}  // namespace bearings
