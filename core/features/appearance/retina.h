#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/features/method.h"
#include "core/formats/camera.h"
#include "core/image/grey_image.h"

namespace bearings {

struct SurveyInfo;

/// Whether the lens is a panorama or a ring.
bool SeesAllRound(const Camera& camera);

/// Brings a camera's images to the fixed grid of pixels that a method compares one by one.
///
/// If the survey's camera sees all round, that grid is a panorama over the survey's range of elevations (the
/// centre ahead, columns clockwise), and any ring or panorama that covers the range is unwrapped to it.
/// Otherwise it is the whole picture, so the camera must see as the survey's did.
class Retina {
 public:
  /// For images of `size`. Refuses a camera whose pixels would mean something else than the survey's.
  static absl::StatusOr<Retina> Create(const SurveyInfo& survey, const Camera& camera, Size size, Size grid);

  GreyImage operator()(const GreyImage& image) const;

 private:
  Size grid_, source_size_;
  std::vector<float> sources_;  ///< When unwrapping: x and y in the source for each pixel of the grid.
};

/// The observer of a method whose Observe takes the retina's image. The method outlives it.
template <typename PixelMethod>
class RetinaObserver final : public Observer {
 public:
  RetinaObserver(const PixelMethod& method, Retina retina) : method_(method), retina_(std::move(retina)) {}

  std::unique_ptr<Evidence> Observe(const GreyImage& image, const ViewFilter& allowed) const override {
    return method_.Observe(retina_(image), allowed);
  }

 private:
  const PixelMethod& method_;
  Retina retina_;
};

}  // namespace bearings
