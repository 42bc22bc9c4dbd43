#include "core/map/same_frame.h"

#include <algorithm>

#include "core/belief/localizer.h"
#include "core/map/median.h"
#include "core/map/model.h"
#include "core/map/parallel.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

constexpr size_t kMostTried = 2000, kFewestFound = 5;
/// So many images in a row that agree with each other are no accident.
constexpr size_t kStretch = 11;

/// Where the model puts one of the survey's images, less where the survey does.
struct Offset {
  int view = 0;
  double east = 0, north = 0, turn_rad = 0;
};

/// The medians of the signed offsets, so that look-alikes and the gaps between views cancel.
Misalignment Typical(std::span<const Offset> offsets) {
  const auto median = [&](double Offset::* field) {
    std::vector<double> values(offsets.size());
    std::ranges::transform(offsets, values.begin(), field);
    return Median(values);
  };
  return {std::hypot(median(&Offset::east), median(&Offset::north)), std::abs(median(&Offset::turn_rad))};
}

/// An image from beyond the map can only be found at a look-alike, so it says nothing about the frame.
std::vector<int> ViewsToTry(const Map::Contents& survey, const Map& map) {
  const double reach = std::max(2 * map.info().tolerance, map.spacing());
  std::vector<int> covered, tried;
  for (int view = 0; view < std::ssize(survey.views); ++view) {
    if (map.NearestView(survey.views[view].pose, reach, 0) >= 0) covered.push_back(view);
  }
  const size_t count = std::min(kMostTried, covered.size());
  tried.reserve(count);
  for (size_t i = 0; i < count; ++i) tried.push_back(covered[i * covered.size() / count]);
  return tried;
}

absl::StatusOr<std::optional<Offset>> Locate(const Survey& survey, int view,
                                             const std::shared_ptr<const Model>& model) {
  ASSIGN_OR_RETURN(Localizer localizer,
                   Localizer::Create(model, {.cameras = {survey.contents.info.surveys.front().camera}}));
  const Answer answer = localizer.Process({.image = AsBytes(survey.images[view])});
  if (answer.fault == FrameFault::kWrongShape) return Invalid("%s", answer.fault_detail);
  if (answer.state != State::kLocalized) return std::nullopt;
  const Pose2 &found = answer.estimate->map_from_robot, &stated = survey.contents.views[view].pose;
  return Offset{view, found.x - stated.x, found.y - stated.y,
                model->map().info().headings_known ? WrapAngle(found.yaw - stated.yaw) : 0};
}

/// How much further from the middle of the overlap the survey goes than the overlap does.
double ReachBeyond(std::span<const Offset> overlap, const Map::Contents& survey) {
  Pose2 middle;
  for (const Offset& offset : overlap) {
    middle.x += survey.views[offset.view].pose.x / overlap.size();
    middle.y += survey.views[offset.view].pose.y / overlap.size();
  }
  double checked = 0, whole = 0;
  for (const Offset& offset : overlap)
    checked = std::max(checked, Distance(middle, survey.views[offset.view].pose));
  for (const View& view : survey.views) whole = std::max(whole, Distance(middle, view.pose));
  return whole - checked;
}

/// A survey whose SLAM drifted or jumped in one aisle agrees on the whole.
absl::Status CheckStretches(std::span<const Offset> offsets, const Survey& survey, const Model& model) {
  const Map& map = model.map();
  // Without geometry an answer is only a nearby view.
  const double slack = model.method().traits().has_geometry ? 0.5 : 1;
  for (size_t first = 0; first + kStretch <= offsets.size(); ++first) {
    const std::span<const Offset> stretch = offsets.subspan(first, kStretch);
    const auto [shift, turn_rad] = Typical(stretch);
    if (shift <= slack * map.info().tolerance && turn_rad <= slack * kHeadingToleranceRad) continue;
    const int middle = stretch[kStretch / 2].view;
    const Pose2& pose = survey.contents.views[middle].pose;
    return Invalid(
        "part of the survey is not in the frame of map %s: around %s, at (%.1f, %.1f), it is shifted by %.2f "
        "and turned by "
        "%.1f°. Correct those poses. If they are right and the site has changed, drop that region first, in "
        "a run of its own.",
        map.info().id, survey.contents.source_names[middle], pose.x, pose.y, shift, Degrees(turn_rad));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Misalignment> CheckSameFrame(const Survey& survey, const std::shared_ptr<const Model>& model) {
  constexpr double kMaxShift = 0.25, kMaxTurnRad = Radians(2.5);
  const MapInfo& info = model->map().info();
  const std::vector<int> tried = ViewsToTry(survey.contents, model->map());
  std::vector<absl::StatusOr<std::optional<Offset>>> results(tried.size());
  ParallelFor(static_cast<int>(tried.size()), [&](int i) { results[i] = Locate(survey, tried[i], model); });
  std::vector<Offset> found;
  for (const auto& result : results) {
    ASSIGN_OR_RETURN(const std::optional<Offset> offset, result);
    if (offset) found.push_back(*offset);
  }
  if (found.size() < std::min(kFewestFound, survey.images.size())) {
    return Invalid(
        "%d of the survey's images were taken where map %s has views, and %d of them were found in it: too "
        "few to show "
        "that the survey is in its frame. Check the poses, and survey some of the area that the map covers.",
        tried.size(), info.id, found.size());
  }
  const Misalignment whole = Typical(found);
  if (whole.shift > kMaxShift * info.tolerance || whole.turn_rad > kMaxTurnRad) {
    return Invalid(
        "the survey is not in the frame of map %s: where they overlap it is shifted by %.2f and turned by "
        "%.1f°. If the poses "
        "are right, check the camera and its mount.",
        info.id, whole.shift, Degrees(whole.turn_rad));
  }
  RETURN_IF_ERROR(CheckStretches(found, survey, *model));
  const double beyond = ReachBeyond(found, survey.contents), swing = whole.turn_rad * beyond;
  if (swing > info.tolerance / 2) {
    return Invalid(
        "the survey is turned by %.1f° where it overlaps map %s, and goes on for %.0f beyond, so its far end "
        "may be %.1f off. "
        "Correct its poses, or the yaw of its mount.",
        Degrees(whole.turn_rad), info.id, beyond, swing);
  }
  return Misalignment{std::hypot(whole.shift, swing / 2), whole.turn_rad};
}

}  // namespace bearings
