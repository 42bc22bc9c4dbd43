#include "core/features/fast/fast.h"

#include "core/features/fast/appearance/appearance_method.h"
#include "core/features/fast/geometry/geometric_method.h"
#include "core/features/fast/view_images.h"
#include "core/map/model.h"
#include "core/map/revision.h"
#include "core/map/training.h"

namespace bearings {
namespace {

absl::StatusOr<Index> TrainIndex(const ViewImages& images, const TrainListener& listener,
                                 Sections& sections) {
  sections.PutValue("canvas", images.shape());
  Index::Train(images, listener, sections);
  return Index::Open(sections, images.shape(), images.count());
}

absl::Status TrainFast(const Map& map, std::span<const GreyImage> pictures, const TrainOptions& options,
                       Sections& sections) {
  const Camera& camera = map.info().surveys.front().camera;
  const Size size = pictures.front().size;
  ASSIGN_OR_RETURN(const Canvas canvas, Canvas::Create(camera, size, ShapeForSurvey(camera, size)));
  ASSIGN_OR_RETURN(const ViewImages images, ViewImages::Create(map, canvas.shape(), pictures));
  ASSIGN_OR_RETURN(const Index index, TrainIndex(images, options.listener, sections));

  std::string obstacle =
      "no camera was given (--camera, --hfov-deg, --panorama, or camera.yaml beside the survey)";
  if (!std::holds_alternative<UnknownLens>(camera.lens)) {
    obstacle = "the survey has no headings";
    if (map.info().headings_known) {
      ASSIGN_OR_RETURN(const bool trained, TrainGeometry(map, index, images, options, sections));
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
  return TrainAppearance(map, index, images, options, sections);
}

absl::Status ReviseFast(const Map& map, std::span<const GreyImage> pictures, const Revision& revision,
                        const TrainOptions& options, Sections& sections) {
  ASSIGN_OR_RETURN(const auto shape, revision.model.sections().Value<CanvasShape>("canvas"));
  ASSIGN_OR_RETURN(const ViewImages images, ViewImages::Create(map, shape, pictures));
  ASSIGN_OR_RETURN(const Index index, TrainIndex(images, options.listener, sections));
  return revision.model.method().traits().has_geometry
             ? ReviseGeometry(map, index, images, revision, options, sections)
             : TrainAppearance(map, index, images, options, sections);
}

absl::StatusOr<std::unique_ptr<Method>> OpenFast(const Map& map, const Sections& sections) {
  ASSIGN_OR_RETURN(const auto shape, sections.Value<CanvasShape>("canvas"));
  if (!shape.IsValid()) return Sections::Inconsistent("canvas");
  ASSIGN_OR_RETURN(const Index index, Index::Open(sections, shape, map.view_count()));
  return (sections.Has("scene.eyes") ? OpenGeometry : OpenAppearance)(map, shape, index, sections);
}

}  // namespace

MethodEntry FastMethod() {
  return {"fast",   "edges, depth from the survey, and alignment: the most accurate and the cheapest",
          {},       TrainFast,
          OpenFast, ReviseFast};
}

}  // namespace bearings
