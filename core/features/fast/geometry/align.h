#pragma once

#include <span>

#include "core/features/fast/geometry/scene.h"

namespace bearings {

struct Alignment {
  Eye eye;
  /// Of the eye's (x, y, yaw), if every point's error were independent. Training finds the true scale.
  Covariance covariance{};
};

/// Moves an eye until a cloud's points look as the frame does where they land, by robust Gauss-Newton
/// on position, yaw, pitch and roll. It converges from about a pixel and a half of this level.
Alignment Align(const Cloud& cloud, int level, Pyramid& frame, const Eye& start, int most_steps);

/// How well a cloud agrees with a frame.
struct Agreement {
  double in_view = 0;     ///< The number of points that land in the frame.
  double similarity = 0;  ///< Their mean, from -1 to 1.
  double matched = 0;     ///< The number that look the same.
  /// Of the parts of the frame that have edges: the share that have points, and that they agree with.
  double covered = 0, explained = 0;
  double textured = 0;  ///< The share of the frame that has edges.
};

/// Which parts of a frame have edges, on a coarse grid.
class Texture {
 public:
  explicit Texture(Pyramid& frame);

  Agreement Judge(const Cloud& cloud, int level, Pyramid& frame, const Eye& eye) const;

 private:
  static constexpr int kCellPixels = 16;

  Size size_;
  std::vector<float> strength_;  ///< From 0 for a blank cell to 1.
  double seen_cells_ = 0;
};

}  // namespace bearings
