#include <algorithm>

#include "core/features/fast/geometry/geometric_method.h"
#include "core/features/fast/geometry/misplaced.h"
#include "core/features/fast/geometry/reconstruction.h"
#include "core/map/map.h"
#include "core/map/training.h"

namespace bearings {
namespace {

bool HasDepth(const ViewPoints& points) { return points[0].size() >= 50; }

void NameMisplaced(const Map& map, const std::vector<Misplaced>& misplaced, const TrainListener& listener) {
  for (const auto& [view, found] : misplaced) {
    const Pose2& stated = map.view(view).pose;
    listener.note(
        absl::StrFormat("Left out %s: the survey has it at (%.2f, %.2f, %.0f°), but the other views put it "
                        "at (%.2f, %.2f, %.0f°).",
                        std::string(map.SourceName(view)), stated.x, stated.y, Degrees(stated.yaw), found.x,
                        found.y, Degrees(found.yaw)));
  }
}

}  // namespace

absl::StatusOr<bool> TrainGeometry(const Map& map, const Canvas& canvas, const Index& index,
                                   std::span<const GreyImage> images, const TrainOptions& options,
                                   Sections& sections) {
  Reconstruction survey = Reconstruct(map, canvas, images, options.listener);
  if (std::ranges::count_if(survey.points, HasDepth) < map.view_count() / 4.0) return false;
  Scene::Store(survey.eyes, survey.points, sections);
  ASSIGN_OR_RETURN(Scene scene, Scene::Open(sections, map, canvas.shape()));
  const SelfTest test{map, index, scene, canvas, images, options};

  // Correcting views against their neighbours leaves the error that neighbours share.
  constexpr double kShared = 1.2;
  Calibration calibration = Calibration::Typical();
  calibration.position_floor = std::hypot(calibration.position_floor, kShared * survey.position_noise);
  calibration.yaw_floor_rad = std::hypot(calibration.yaw_floor_rad, kShared * survey.yaw_noise_rad);
  std::vector<float> look_alikes = MeasureLookAlikes(test);
  const Confidence typical(calibration, look_alikes);

  const auto [misplaced, median_quality] = CheckPoses(test, typical);
  constexpr double kPoorAgreement = 0.65;  // Sound surveys have about 0.8.
  if (median_quality < kPoorAgreement) {
    options.listener.note(
        absl::StrFormat("The views agree poorly with each other (%.2f, where 0.8 is usual), so answers may "
                        "be far off. Check the lens, the mount, and that yaw runs counter-clockwise from +x.",
                        median_quality));
  }
  NameMisplaced(map, misplaced, options.listener);
  std::vector<int32_t> left_out;
  for (const Misplaced& view : misplaced) {
    survey.points[view.view] = {};
    left_out.push_back(view.view);
  }
  if (!misplaced.empty()) {
    Scene::Store(survey.eyes, survey.points, sections);
    ASSIGN_OR_RETURN(scene, Scene::Open(sections, map, canvas.shape()));
  }

  sections.PutValue("scene.calibration", Calibrate(test, typical));
  sections.PutArray("scene.look_alikes", std::move(look_alikes));
  sections.PutArray("scene.left_out", std::move(left_out));
  return true;
}

}  // namespace bearings
