#include "server/pages/run_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/formats/files.h"
#include "core/image/resize.h"
#include "core/map/model.h"
#include "server/pages/page.h"
#include "server/pages/page_data.h"

namespace bearings::server {
namespace {

constexpr size_t kMostDrawn = 10'000, kMostPictured = 12;

/// From the best to the worst, as assets/run.js names them.
enum Kind { kClaimedRight, kRight, kMissed, kClaimedOff, kClaimedWrong };

Kind KindOf(const Outcome& outcome, const AccuracyOptions& judged_by) {
  const Nearness nearness = NearnessOf(outcome, judged_by);
  if (nearness == Nearness::kRight) return outcome.localized ? kClaimedRight : kRight;
  if (!outcome.localized) return kMissed;
  return nearness == Nearness::kWrong ? kClaimedWrong : kClaimedOff;
}

Json FrameJson(const Evaluation& run, const std::vector<Kind>& kinds, size_t index) {
  const Outcome& outcome = run.tally.outcomes[index];
  return {{"index", index},
          {"kind", kinds[index]},
          {"truth", PoseJson(outcome.truth)},
          {"estimate", outcome.estimate ? PoseJson(*outcome.estimate) : Json()},
          {"confidence", Rounded(outcome.confidence)}};
}

/// An even sample of a long run, and its bad claims besides.
Json Frames(const Evaluation& run, const std::vector<Kind>& kinds) {
  const size_t stride = (kinds.size() + kMostDrawn - 1) / kMostDrawn;
  Json frames = Json::array();
  for (size_t i = 0, extra = 0; i < kinds.size(); ++i) {
    if (i % stride == 0 || (kinds[i] >= kClaimedOff && ++extra <= kMostDrawn))
      frames.push_back(FrameJson(run, kinds, i));
  }
  return frames;
}

Json Calibration(const Evaluation& run, const std::vector<Kind>& kinds) {
  struct Bin {
    double count = 0, stated = 0, right = 0;
  };
  std::array<Bin, 10> bins;
  for (size_t i = 0; i < kinds.size(); ++i) {
    const double confidence = run.tally.outcomes[i].confidence;
    Bin& bin = bins[std::min<size_t>(confidence * bins.size(), bins.size() - 1)];
    bin = {bin.count + 1, bin.stated + confidence, bin.right + (kinds[i] <= kRight)};
  }
  Json json = Json::array();
  for (const auto& [count, stated, right] : bins) {
    if (count > 0) json.push_back({{"count", count}, {"stated", stated / count}, {"right", right / count}});
  }
  return json;
}

/// Empty if the file has gone since the run.
std::string SmallImage(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path, kMaxImageBytes).value_or("");
  const absl::StatusOr<DecodedImage> image = Decode({bytes});
  return image.ok() ? JpegUrl(EncodeJpeg(Resize(image->grey, ShrinkToFit(image->grey.size, 240 * 180)), 80))
                    : "";
}

Json WorstFrames(const Evaluation& run, const std::vector<Kind>& kinds) {
  const std::vector<Outcome>& outcomes = run.tally.outcomes;
  std::vector<size_t> order(kinds.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t i) { return kinds[i] <= kRight; });
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return std::pair(kinds[i], outcomes[i].confidence); });
  std::vector<size_t> pictured;
  Json frames = Json::array();
  for (const size_t i : order) {
    // One frame stands for a stretch that went wrong in the same way.
    const auto alike = [&](size_t other) {
      const Pose2 &a = outcomes[i].truth, &b = outcomes[other].truth;
      return kinds[i] == kinds[other] && Distance(a, b) < 2 * run.judged_by.tolerance &&
             HeadingGap(a, b) < Radians(30);
    };
    if (pictured.size() == kMostPictured || std::ranges::any_of(pictured, alike)) continue;
    pictured.push_back(i);
    const auto& [row, reason, model, view] = run.tally.sources[i];
    Json& frame = frames.emplace_back(FrameJson(run, kinds, i));
    frame["name"] = row.image;
    frame["image"] = SmallImage(row.path);
    frame["reason"] = Name(reason);
    frame["matched"] = view >= 0 ? ViewJson(model->map(), view) : Json();
  }
  return frames;
}

}  // namespace

std::string RunReport(const std::string& name, std::span<const Evaluation> evaluations,
                      const std::optional<OccupancyMap>& occupancy) {
  Json runs = Json::parse(ComparisonJson(evaluations));
  for (size_t i = 0; i < evaluations.size(); ++i) {
    const Evaluation& run = evaluations[i];
    std::vector<Kind> kinds;
    kinds.reserve(run.tally.outcomes.size());
    for (const Outcome& outcome : run.tally.outcomes) kinds.push_back(KindOf(outcome, run.judged_by));
    const Map& map = run.tally.sources.front().model->map();
    runs[i].update({{"plan", PlanJson(map, PlanSpots(map), occupancy)},
                    {"drawn", Frames(run, kinds)},
                    {"calibration", Calibration(run, kinds)},
                    {"worst", WorstFrames(run, kinds)}});
  }
  return MakePage("run", Dump({{"name", name}, {"runs", runs}}));
}

}  // namespace bearings::server
