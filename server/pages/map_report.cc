#include "server/pages/map_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/assessment/verdict.h"
#include "core/map/model.h"
#include "server/pages/page.h"
#include "server/pages/page_data.h"

namespace bearings::server {
namespace {

using absl::StrFormat;

constexpr size_t kMostPictured = 8;
constexpr size_t kMostMarked = 500;

std::string DescribeLens(const Lens& lens) {
  if (const auto* plain = std::get_if<FieldOfViewLens>(&lens))
    return StrFormat("a lens of %.0f°", Degrees(plain->horizontal_rad));
  if (std::holds_alternative<UnknownLens>(lens)) return "an unknown lens";
  return std::holds_alternative<CalibratedLens>(lens) ? "a calibrated lens" : "a lens that sees all round";
}

/// The first few trials that share no place, their own or their rival's, with one before them.
std::vector<Trial> Distinct(const Map& map, const std::vector<Trial>& trials, double apart) {
  std::vector<Trial> kept;
  for (const Trial& trial : trials) {
    if (kept.size() == kMostPictured) break;
    const auto near = [&](int view) {
      const auto within = [&](int end) {
        return end >= 0 && Distance(map.view(view).pose, map.view(end).pose) < apart;
      };
      return view >= 0 && (within(trial.view) || within(trial.rival));
    };
    if (std::ranges::none_of(kept, [&](const Trial& other) { return near(other.view) || near(other.rival); }))
      kept.push_back(trial);
  }
  return kept;
}

Json Areas(const Model& model, const AreaTrials& trials) {
  const Map& map = model.map();
  Json areas = Json::array();
  for (size_t area = 0; area < trials.by_area.size(); ++area) {
    const std::vector<Trial>& its = trials.by_area[area];
    const int view = trials.areas.firsts[area];
    areas.push_back({{"place", map.places()[map.view(view).place].name},
                     {"tried", its.size()},
                     {"found", std::ranges::count_if(its, &Trial::right)},
                     {"claimed", std::ranges::count_if(
                                     its, [](const Trial& t) { return t.right && t.outcome.localized; })},
                     {"tracked", std::ranges::count_if(its, &Trial::tracked)},
                     {"distinct", std::ranges::count(its, -1, &Trial::rival)},
                     {"oneWay", IsOneWay(model, view)}});
  }
  return areas;
}

Json LookAlikes(const Map& map, const AreaTrials& trials, double apart) {
  std::vector<Trial> rivalled;
  for (const std::vector<Trial>& area : trials.by_area) {
    std::ranges::copy_if(area, std::back_inserter(rivalled), [](const Trial& t) { return t.rival >= 0; });
  }
  std::ranges::stable_sort(rivalled, std::greater(), &Trial::rival_probability);
  Json pairs = Json::array();
  for (const Trial& trial : Distinct(map, rivalled, apart)) {
    pairs.push_back({{"view", ViewJson(map, trial.view)},
                     {"rival", ViewJson(map, trial.rival)},
                     {"probability", Rounded(trial.rival_probability)},
                     {"claimed", trial.outcome.localized && !trial.right}});
  }
  return pairs;
}

/// Areas where most views were missed for another reason than a look-alike, which no survey would cure.
Json WeakPlaces(const Map& map, const AreaTrials& trials, double apart) {
  const auto missed = [](const Trial& trial) { return !trial.right && !trial.tracked && trial.rival < 0; };
  const auto missed_share = [&](const Trial& member) {
    const std::vector<Trial>& area = trials.by_area[trials.areas.group_of_view[member.view]];
    return std::ranges::count_if(area, missed) / (area.size() + 1.0);  // One miss alone says little.
  };
  constexpr double kWeak = 0.3;
  std::vector<Trial> weak;
  for (const std::vector<Trial>& area : trials.by_area) {
    const auto example = std::ranges::find_if(area, missed);
    if (example != area.end() && missed_share(*example) > kWeak) weak.push_back(*example);
  }
  std::ranges::stable_sort(weak, std::greater(), missed_share);
  Json places = Json::array();
  for (const Trial& trial : Distinct(map, weak, apart)) {
    places.push_back({{"view", ViewJson(map, trial.view)}, {"area", trials.areas.group_of_view[trial.view]}});
  }
  return places;
}

/// Samples the free floor, and lists the samples that no view is within reach of.
Json UnsurveyedFloor(const Map& map, const OccupancyMap& occupancy, double reach) {
  constexpr double kMostSamples = 40'000;
  const double width = occupancy.shades.size.width * occupancy.resolution,
               height = occupancy.shades.size.height * occupancy.resolution;
  const double step = std::max({reach / 6, occupancy.resolution, std::sqrt(width * height / kMostSamples)});
  Json samples = Json::array();
  int free = 0;
  for (int row = 0; row < height / step; ++row) {
    for (int column = 0; column < width / step; ++column) {
      const Pose2 at = occupancy.map_from_corner * Pose2{(column + 0.5) * step, (row + 0.5) * step};
      if (!occupancy.IsFree(at)) continue;
      ++free;
      if (map.NearestView(at, reach, 0) < 0) samples.push_back({Rounded(at.x), Rounded(at.y)});
    }
  }
  const double on_floor =
      std::ranges::count_if(map.views(), [&](const View& view) { return occupancy.IsFree(view.pose); });
  return {{"share", samples.size() / std::max(1.0, 1.0 * free)},
          {"step", step},
          {"samples", samples},
          {"viewsOnFloor", on_floor / map.view_count()}};
}

Json Gaps(const Map& map, const Assessment& assessment, const std::optional<OccupancyMap>& occupancy) {
  const Coverage& coverage = assessment.coverage;
  Json skips = Json::array(), left_out = Json::array();
  for (const int view : coverage.before_skips) {
    if (skips.size() < kMostMarked)
      skips.push_back({PoseJson(map.view(view).pose), PoseJson(map.view(view + 1).pose)});
  }
  for (const int view : assessment.left_out) {
    if (left_out.size() < kMostPictured) left_out.push_back(ViewJson(map, view));
  }
  return {
      {"reach", coverage.reach},
      {"withinTolerance", coverage.within_tolerance},
      {"headingOverlap", coverage.heading_overlap ? Json(*coverage.heading_overlap) : Json()},
      {"skips", skips},
      {"leftOut", left_out},
      {"leftOutCount", assessment.left_out.size()},
      {"floor", occupancy && map.info().metric ? UnsurveyedFloor(map, *occupancy, coverage.reach) : Json()}};
}

}  // namespace

std::vector<std::pair<std::string, std::string>> Essentials(const Model& model,
                                                            const Assessment& assessment) {
  const Map& map = model.map();
  const auto [west, east] =
      std::ranges::minmax(map.views(), {}, [](const View& view) { return view.pose.x; });
  const auto [south, north] =
      std::ranges::minmax(map.views(), {}, [](const View& view) { return view.pose.y; });
  std::string extent = Length(map, east.pose.x - west.pose.x);
  if (map.info().metric) extent += " by " + Length(map, north.pose.y - south.pose.y);
  std::vector<std::pair<std::string, std::string>> rows = {
      {"method", model.method_name() +
                     (model.method().traits().has_geometry ? ", with geometry" : ", without geometry")},
      {"version", model.version()},
      {"map id", map.info().id},
      {"views", StrFormat("%d at %d places, over %s", map.view_count(), map.places().size(), extent)},
      {"spacing", Length(map, map.spacing()) + (map.is_route() ? ", along a route" : "")},
      {"tolerance",
       Length(map, map.info().tolerance) + (map.info().headings_known ? " and 10°" : ", with no headings")}};
  if (const std::optional<double> overlap = assessment.coverage.heading_overlap) {
    rows.emplace_back("headings", StrFormat("every %.0f°, overlapping by %.0f%%",
                                            Degrees(map.heading_step_rad()), 100 * *overlap));
  }
  for (int survey = map.view(0).survey; survey < std::ssize(map.info().surveys); ++survey) {
    const auto& [name, camera, size] = map.info().surveys[survey];
    std::string text = StrFormat("%s: %d views of %dx%d through %s", name,
                                 std::ranges::count(map.views(), survey, &View::survey), size.width,
                                 size.height, DescribeLens(camera.lens));
    if (const std::optional<Mount>& at = camera.mount)
      text += StrFormat(", mounted at %g,%g,%g,%g,%g,%g", at->x, at->y, at->z, at->roll, at->pitch, at->yaw);
    rows.emplace_back("survey", text);
  }
  std::ranges::copy(model.method().Details(), std::back_inserter(rows));
  return rows;
}

std::string MapReport(const std::string& name, const Model& model, const Assessment& assessment,
                      const AreaTrials& trials, const std::optional<OccupancyMap>& occupancy) {
  const Map& map = model.map();
  const Verdict verdict = Verdict::Of(model, assessment);
  const Grouping spots = PlanSpots(map);
  Json area_of_spot = Json::array(), essentials = Json::array();
  for (const int view : spots.firsts) area_of_spot.push_back(trials.areas.group_of_view[view]);
  for (const auto& [label, value] : Essentials(model, assessment))
    essentials.push_back(Json::array({label, value}));
  const double apart = 2 * std::max(trials.areas.radius, assessment.coverage.reach);
  const Json data = {{"name", name},
                     {"essentials", essentials},
                     {"grade", verdict.grade},
                     {"basis", verdict.basis},
                     {"foundWithin", assessment.rules.judged_by.tolerance},
                     {"advice", verdict.advice},
                     {"right", assessment.RightPct(assessment.as_surveyed)},
                     {"margin", assessment.MarginPct()},
                     {"rightDegraded", assessment.RightPct(assessment.degraded)},
                     {"claimed", assessment.as_surveyed.claimed_pct},
                     {"wrong", assessment.as_surveyed.wrong_pct},
                     {"medianError", assessment.as_surveyed.median_error},
                     {"tracked", assessment.tracked_pct ? Json(*assessment.tracked_pct) : Json()},
                     {"plan", PlanJson(map, spots, occupancy)},
                     {"areaOfSpot", area_of_spot},
                     {"areas", Areas(model, trials)},
                     {"lookAlikes", LookAlikes(map, trials, apart)},
                     {"weakPlaces", WeakPlaces(map, trials, apart)},
                     {"gaps", Gaps(map, assessment, occupancy)}};
  return MakePage("map", Dump(data));
}

}  // namespace bearings::server
