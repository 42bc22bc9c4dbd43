#include "core/features/fast/fast.h"

#include "core/features/fast/appearance/appearance_method.h"
#include "core/features/fast/geometry/geometric_method.h"
#include "core/map/map.h"
#include "core/map/training.h"

namespace bearings {
namespace {

absl::Status TrainFast(const Map& map, std::span<const GreyImage> images, const TrainOptions& options,
                       Sections& sections) {
  const Camera& camera = map.info().surveys.front().camera;
  const Size size = images.front().size;
  ASSIGN_OR_RETURN(const Canvas canvas, Canvas::Create(camera, size, ShapeForSurvey(camera, size)));
  sections.PutValue("canvas", canvas.shape());
  Index::Train(canvas, images, options.listener, sections);
  ASSIGN_OR_RETURN(const Index index, Index::Open(sections, canvas.shape(), map.view_count()));

  std::string obstacle =
      "no camera was given (--camera, --hfov-deg, --panorama, or camera.yaml beside the survey)";
  if (!std::holds_alternative<UnknownLens>(camera.lens)) {
    obstacle = "the survey has no headings";
    if (map.info().headings_known) {
      ASSIGN_OR_RETURN(const bool trained, TrainGeometry(map, canvas, index, images, options, sections));
      if (trained) return absl::OkStatus();
      obstacle =
          "too few views agree with their neighbours on depth (are they far apart, or is the camera or its "
          "mount wrong?)";
    }
  }
  options.listener.note("Training without geometry, because " + obstacle +
                        ". Answers will be the nearest surveyed view.");
  if (map.spacing() > 2 * map.info().tolerance) {
    options.listener.note(
        absl::StrFormat("The views are %.2g apart, so the nearest will seldom be within the tolerance of %g, "
                        "and little will be claimed. Survey more densely, or raise --tolerance.",
                        map.spacing(), map.info().tolerance));
  }
  return TrainAppearance(map, canvas, index, images, options, sections);
}

absl::StatusOr<std::unique_ptr<Method>> OpenFast(const Map& map, const Sections& sections) {
  ASSIGN_OR_RETURN(const auto shape, sections.Value<CanvasShape>("canvas"));
  if (!shape.IsValid()) return Sections::Inconsistent("canvas");
  ASSIGN_OR_RETURN(const Index index, Index::Open(sections, shape, map.view_count()));
  return (sections.Has("scene.eyes") ? OpenGeometry : OpenAppearance)(map, shape, index, sections);
}

}  // namespace

MethodEntry FastMethod() {
  return {"fast",
          "edges, depth from the survey, and alignment: the most accurate and the cheapest",
          {},
          TrainFast,
          OpenFast};
}

}  // namespace bearings
