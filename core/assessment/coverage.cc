#include "core/assessment/coverage.h"

#include <algorithm>

#include "core/assessment/trials.h"
#include "core/map/model.h"

namespace bearings {
namespace {

/// In metres. Alignment still works a little beyond this, but less and less often.
constexpr double kReachOfGeometry = 1.5;

double Reach(const Model& model) {
  const Map& map = model.map();
  return std::max(model.method().traits().has_geometry ? kReachOfGeometry : map.info().tolerance,
                  map.spacing());
}

std::optional<double> HorizontalFieldRad(const Lens& lens) {
  if (const auto* plain = std::get_if<FieldOfViewLens>(&lens)) return plain->horizontal_rad;
  const auto* calibrated = std::get_if<CalibratedLens>(&lens);
  if (!calibrated) return std::nullopt;
  const double half = calibrated->size.width / (2 * calibrated->fx);
  return 2 * (calibrated->distortion == CalibratedLens::Distortion::kEquidistant ? half : std::atan(half));
}

std::vector<int> FindSkips(const Map& map, double reach) {
  // A longer step is more likely the start of another pass than a stretch that was driven.
  constexpr double kLongestInReaches = 20;
  const auto step = [&](int view) { return Distance(map.view(view).pose, map.view(view + 1).pose); };
  std::vector<int> skips;
  for (int view = 0; map.is_route() && view + 1 < map.view_count(); ++view) {
    const View &from = map.view(view), &to = map.view(view + 1);
    if (from.survey != to.survey || step(view) < 2 * reach || step(view) > kLongestInReaches * reach)
      continue;
    const Pose2 middle{(from.pose.x + to.pose.x) / 2, (from.pose.y + to.pose.y) / 2};
    if (map.NearestView(middle, reach, 0) < 0) skips.push_back(view);
  }
  std::ranges::stable_sort(skips, std::greater(), step);
  return skips;
}

}  // namespace

bool IsOneWay(const Model& model, int view) {
  const Map& map = model.map();
  if (!map.info().headings_known || model.method().traits().field_of_view_rad > kPi) return false;
  const Pose2& pose = map.view(view).pose;
  return std::ranges::none_of(map.ViewsNear(pose, 2 * Reach(model)), [&](int other) {
    return HeadingGap(pose, map.view(other).pose) > Radians(135);
  });
}

Coverage Coverage::Of(const Model& model) {
  constexpr size_t kSampled = 1000;
  const Map& map = model.map();
  Coverage coverage{.reach = Reach(model)};
  if (!model.method().traits().has_geometry) {
    const double radius = map.info().tolerance / map.spacing();
    coverage.within_tolerance = std::min(1.0, map.is_route() ? 2 * radius : kPi * radius * radius);
  }
  const std::optional<double> field_rad = HorizontalFieldRad(model.survey_camera().lens);
  if (field_rad && map.heading_step_rad() > 0) {
    coverage.heading_overlap = std::max(0.0, 1 - map.heading_step_rad() / *field_rad);
  }
  const std::vector<int> sample = SpreadSample(KeptViews(model), kSampled);
  for (const int view : sample) coverage.one_way_share += IsOneWay(model, view) ? 1.0 / sample.size() : 0;
  coverage.before_skips = FindSkips(map, coverage.reach);
  return coverage;
}

}  // namespace bearings
