#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <vector>

#include "core/image/canvas.h"
#include "core/map/map.h"

namespace bearings {

/// The images of a map's views, each to be drawn through its own survey's camera on the model's canvas.
class ViewImages {
 public:
  /// The map and the images, one for each view, must outlive this.
  static absl::StatusOr<ViewImages> Create(const Map& map, const CanvasShape& shape,
                                           std::span<const GreyImage> images);

  int count() const { return map_->view_count(); }
  const CanvasShape& shape() const { return canvases_.front().shape(); }
  const GreyImage& image(int view) const { return images_[view]; }
  const Canvas& canvas(int view) const { return canvases_[map_->view(view).survey]; }
  Pyramid Draw(int view) const { return {canvas(view), image(view)}; }

 private:
  const Map* map_ = nullptr;
  std::span<const GreyImage> images_;
  std::vector<Canvas> canvases_;
};

}  // namespace bearings
