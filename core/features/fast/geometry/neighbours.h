#pragma once

#include <span>
#include <vector>

#include "core/features/fast/geometry/cloud.h"
#include "core/image/canvas.h"
#include "core/map/position_grid.h"

namespace bearings {

/// Chooses, for each view of a survey, the views that show the same things from elsewhere.
class Neighbours {
 public:
  /// `spacing` is the map's. The eyes must outlive this.
  Neighbours(std::span<const Eye> eyes, const CanvasShape& shape, double spacing);

  /// Up to eight, at various distances and on all sides, the most useful first.
  std::vector<int> Of(int view) const;

 private:
  double Overlap(const Pose2& view, const Pose2& other) const;

  std::span<const Eye> eyes_;
  CanvasShape shape_;
  double baseline_;  ///< The distance that gives the best depth.
  PositionGrid grid_;
};

}  // namespace bearings
