#pragma once

#include <vector>

#include "core/features/fast/geometry/kernels.h"
#include "core/image/canvas.h"

namespace bearings {

/// How well a cloud agrees with a frame, counted in cells of 8x8 pixels. Counts are soft.
///
/// A mean over the points would let a rack that looks the same everywhere outvote the one sign that
/// differs. Counting what is contradicted apart from what is explained does not.
struct Agreement {
  double explained = 0;     ///< Cells whose points look as the frame does.
  double contradicted = 0;  ///< Cells whose points do not.
  double uncovered = 0;     ///< Cells in which the frame has edges and the cloud no points.
  double matched_points = 0;
  /// The points in view that look-alikes do not share, and their mean similarity to the frame. It is about 0
  /// at a look-alike, however well the rest fits.
  double rare_points = 0, rare_similarity = 0;
  /// That of the points that are further away than most. It is low for a fit to one thing that has been
  /// moved.
  double far_similarity = 0;
  double spread = 0;           ///< The share of the frame's columns that have explained cells.
  double textured = 0;         ///< The share of the frame that has edges.
  double uncovered_share = 0;  ///< Of those.
  std::vector<float> cells;    ///< How far each is explained, from 0 to 1.

  /// From 0 to 1.
  double Quality() const { return explained / (explained + contradicted + uncovered / 2 + 10); }

  /// The cells that this explains and another does not.
  double ExplainedBeyond(const Agreement& other) const;
};

/// Rates clouds against one frame.
class Judge {
 public:
  static constexpr int kCellPixels = 8;

  explicit Judge(Pyramid& frame);

  Agreement Rate(const Cloud& cloud, int level, Pyramid& frame, const Eye& eye);

 private:
  std::vector<float> edges_;  ///< From 0 for a blank cell to 1.
  Comparison comparison_;
};

}  // namespace bearings
