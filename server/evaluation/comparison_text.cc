#include <absl/strings/str_format.h>

#include <nlohmann/json.hpp>

#include "server/evaluation/comparison.h"

namespace bearings::server {
namespace {

struct Figure {
  const char *key, *title;
  int decimals;
  std::optional<double> value;
};

std::vector<Figure> Figures(const Evaluation& evaluation) {
  const Tally& tally = evaluation.tally;
  const Accuracy accuracy = MeasureAccuracy(tally.outcomes, evaluation.judged_by);
  const auto ratio = [](double total, int count) {
    return count > 0 ? std::optional(total / count) : std::nullopt;
  };
  return {{"count", "scored", 0, accuracy.count},
          {"right_pct", "right %", 1, accuracy.right_pct},
          {"claimed_pct", "claimed %", 1, accuracy.claimed_pct},
          {"off_pct", "off %", 1, accuracy.off_pct},
          {"wrong_pct", "wrong %", 2, accuracy.wrong_pct},
          {"median_error", "median", 3, accuracy.median_error},
          {"median_heading_deg", "heading", 1, accuracy.median_heading_deg},
          {"calibration_pct", "calibration", 1, accuracy.calibration_pct},
          {"frames_per_fix", "frames/fix", 1, ratio(tally.searching_frames, tally.fixes)},
          {"faulty_frames", "faulty", 0, tally.faulty_frames},
          {"components", "components", 0, evaluation.components},
          {"training_s", "training s", 2, evaluation.training_s},
          {"frame_us", "us/frame", 0, ratio(1e6 * tally.cpu_s, tally.frames)}};
}

}  // namespace

std::string ComparisonTable(std::span<const Evaluation> evaluations) {
  int name_width = 5;
  for (const Evaluation& evaluation : evaluations)
    name_width = std::max<int>(name_width, evaluation.name.size());
  std::string table = absl::StrFormat("%-*s", name_width, "model");
  for (const Figure& figure : Figures({})) absl::StrAppendFormat(&table, "  %s", figure.title);
  for (const Evaluation& evaluation : evaluations) {
    absl::StrAppendFormat(&table, "\n%-*s", name_width, evaluation.name);
    for (const auto& [key, title, decimals, value] : Figures(evaluation)) {
      absl::StrAppendFormat(&table, "  %*s", std::strlen(title),
                            value ? absl::StrFormat("%.*f", decimals, *value) : "-");
    }
  }
  return table + '\n';
}

std::string ComparisonJson(std::span<const Evaluation> evaluations) {
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const Evaluation& evaluation : evaluations) {
    nlohmann::ordered_json& row = rows.emplace_back();
    row["model"] = evaluation.name;
    row["frames"] = evaluation.tally.frames;
    for (const auto& [key, title, decimals, value] : Figures(evaluation)) {
      row[key] = nullptr;
      if (value && decimals == 0) row[key] = std::lround(*value);
      if (value && decimals > 0) row[key] = *value;
    }
  }
  return rows.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace bearings::server
