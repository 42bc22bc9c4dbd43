#include <algorithm>

#include "core/features/fast/geometry/calibration.h"
#include "core/features/fast/geometry/geometric_method.h"
#include "core/features/fast/geometry/look_alikes.h"
#include "core/features/fast/geometry/misplaced.h"
#include "core/features/fast/geometry/reconstruction.h"
#include "core/map/model.h"
#include "core/map/revision.h"
#include "core/map/survey.h"
#include "core/map/training.h"

namespace bearings {
namespace {

/// What is known of each view before the model is tested on itself.
struct Draft {
  std::vector<Eye> eyes;
  std::vector<ViewPoints> points;
  int checked_views = 0;                 ///< The first ones, which come from an earlier model.
  std::vector<float> least_look_alikes;  ///< Of those.
  std::vector<DroppedTwin> known_twins;  ///< Of those too, dropped or not.
  std::vector<int32_t> left_out;
  std::vector<int32_t> poor_surveys;  ///< Those whose views agree poorly with each other.
  Calibration calibration = Calibration::Typical();

  /// Returns false if too few of the survey's views have depth.
  bool Add(Reconstruction survey, double height, const Misalignment& misalignment = {}) {
    const auto has_depth = [](const ViewPoints& view) { return view[0].size() >= 50; };
    if (std::ranges::count_if(survey.points, has_depth) < survey.points.size() / 4.0) return false;
    for (Eye& eye : survey.eyes) eye.height = height;
    std::ranges::move(survey.eyes, std::back_inserter(eyes));
    std::ranges::move(survey.points, std::back_inserter(points));
    // Correcting views against their neighbours leaves the error that neighbours share.
    constexpr double kShared = 1.2;
    const Calibration typical = Calibration::Typical();
    const auto widen = [](double& floor, double least, double noise, double misaligned) {
      floor = std::hypot(std::max(floor, std::hypot(least, kShared * noise)), misaligned);
    };
    widen(calibration.position_floor, typical.position_floor, survey.position_noise, misalignment.shift);
    widen(calibration.yaw_floor_rad, typical.yaw_floor_rad, survey.yaw_noise_rad, misalignment.turn_rad);
    return true;
  }
};

absl::StatusOr<Draft> Inherit(const Revision& revision, const Map& revised, const CanvasShape& shape) {
  const Sections& sections = revision.model.sections();
  const Map& map = revision.model.map();
  ASSIGN_OR_RETURN(const Scene scene, Scene::Open(sections, map, shape));
  ASSIGN_OR_RETURN(const Confidence confidence, Confidence::Open(sections, map.view_count()));
  ASSIGN_OR_RETURN(const auto left_out, sections.Array<int32_t>("scene.left_out"));
  Draft draft;
  ASSIGN_OR_RETURN(const auto poor_surveys, sections.Array<int32_t>("scene.poor_surveys"));
  draft.calibration.position_floor = confidence.calibration().position_floor;
  draft.calibration.yaw_floor_rad = confidence.calibration().yaw_floor_rad;
  for (const int view : revision.kept_views) {
    if (std::ranges::binary_search(left_out, view)) draft.left_out.push_back(draft.checked_views);
    if (const DroppedTwin* twin = confidence.dropped_twin(view))
      draft.known_twins.push_back({draft.checked_views, twin->eye});
    for (const Twin& twin : scene.twins(view)) {
      if (twin.quality >= Twin::kLeastQuality && Shows(scene, twin.eye))
        draft.known_twins.push_back({draft.checked_views, twin.eye});
    }
    const int survey = revised.view(draft.checked_views++).survey;
    if (std::ranges::count(poor_surveys, map.view(view).survey) >
        std::ranges::count(draft.poor_surveys, survey))
      draft.poor_surveys.push_back(survey);
    draft.eyes.push_back(scene.eye(view));
    // A twin that is dropped from the map is still in the building.
    draft.least_look_alikes.push_back(confidence.look_alike(view));
    ViewPoints& points = draft.points.emplace_back();
    for (int level = 0; level < kLevels; ++level)
      points[level].assign(scene.Points(view, level).begin(), scene.Points(view, level).end());
  }
  return draft;
}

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

/// Leaves out the new views whose poses are wrong.
void LeaveOutMisplaced(const SelfTest& test, const Confidence& confidence, Draft& draft) {
  if (draft.checked_views == test.map.view_count()) return;
  const auto [misplaced, median_quality] = FindMisplaced(test, confidence, draft.checked_views);
  constexpr double kPoorAgreement = 0.65;  // Sound surveys have about 0.8.
  if (median_quality < kPoorAgreement) {
    draft.poor_surveys.push_back(test.map.views().back().survey);
    test.options.listener.note(
        absl::StrFormat("The views agree poorly with each other (%.2f, where 0.8 is usual), so answers may "
                        "be far off. Check the lens, the mount, and that yaw runs counter-clockwise from +x.",
                        median_quality));
  }
  NameMisplaced(test.map, misplaced, test.options.listener);
  for (const Misplaced& view : misplaced) {
    draft.points[view.view] = {};
    draft.left_out.push_back(view.view);
  }
}

absl::Status TestAndStore(Draft draft, const Map& map, const Index& index, const ViewImages& images,
                          const TrainOptions& options, Sections& sections) {
  Scene::Store(draft.eyes, draft.points, std::vector<Twins>(map.view_count()), sections);
  ASSIGN_OR_RETURN(Scene scene, Scene::Open(sections, map, images.shape()));
  const SelfTest test{map, index, scene, images, options};
  auto [look_alikes, twins] = MeasureLookAlikes(test, draft.points);
  for (int view = 0; view < draft.checked_views; ++view)
    look_alikes[view] = std::max(look_alikes[view], draft.least_look_alikes[view]);
  const Confidence typical(draft.calibration, look_alikes);
  LeaveOutMisplaced(test, typical, draft);
  Scene::Store(draft.eyes, draft.points, std::move(twins), sections);
  ASSIGN_OR_RETURN(scene, Scene::Open(sections, map, images.shape()));
  sections.PutValue("scene.calibration", Calibrate(test, typical));
  sections.PutArray("scene.look_alikes", std::move(look_alikes));
  sections.PutArray("scene.poor_surveys", std::move(draft.poor_surveys));
  sections.PutArray("scene.dropped_twins", FindDroppedTwins(draft.known_twins, scene));
  sections.PutArray("scene.left_out", std::move(draft.left_out));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> TrainGeometry(const Map& map, const Index& index, const ViewImages& images,
                                   const TrainOptions& options, Sections& sections) {
  Draft draft;
  if (!draft.Add(Reconstruct(map, images, options.listener), 0)) return false;
  RETURN_IF_ERROR(TestAndStore(std::move(draft), map, index, images, options, sections));
  return true;
}

absl::Status ReviseGeometry(const Map& map, const Index& index, const ViewImages& images,
                            const Revision& revision, const TrainOptions& options, Sections& sections) {
  ASSIGN_OR_RETURN(Draft draft, Inherit(revision, map, images.shape()));
  if (const auto& added = revision.added) {
    const SurveyInfo& survey = map.info().surveys.back();
    if (std::holds_alternative<UnknownLens>(survey.camera.lens) || !added->map.info().headings_known) {
      return Invalid(
          "the model has geometry, so a survey that is added needs headings and its camera's lens");
    }
    if (ShapeForSurvey(survey.camera, WorkingSize(survey)).wraps != images.shape().wraps) {
      return Invalid("a camera that sees all round and one that does not cannot share a model");
    }
    ASSIGN_OR_RETURN(const ViewImages own, ViewImages::Create(added->map, images.shape(), added->images));
    if (!draft.Add(Reconstruct(added->map, own, options.listener),
                   HeightAbove(survey.camera, map.info().surveys.front().camera), added->misalignment)) {
      return Invalid(
          "too few views of the added survey agree with their neighbours on depth: are they far apart?");
    }
  }
  return TestAndStore(std::move(draft), map, index, images, options, sections);
}

}  // namespace bearings
