#include "core/features/fast/view_images.h"

#include "core/formats/status.h"
#include "core/map/survey.h"

namespace bearings {

absl::StatusOr<ViewImages> ViewImages::Create(const Map& map, const CanvasShape& shape,
                                              std::span<const GreyImage> images) {
  ViewImages result;
  result.map_ = &map;
  result.images_ = images;
  for (const SurveyInfo& survey : map.info().surveys) {
    ASSIGN_OR_RETURN(Canvas canvas,
                     Canvas::Create(survey.camera, WorkingSize(survey), shape, Canvas::Columns::kAsSurvey));
    result.canvases_.push_back(std::move(canvas));
  }
  return result;
}

}  // namespace bearings
