#pragma once

#include <span>
#include <vector>

#include "core/features/fast/retrieval/products.h"
#include "core/image/canvas.h"

namespace bearings {

/// A frame's edges in coarse cells, to be compared a window at a time. Two views that differ by a turn
/// have the same window at different columns.
class Windows {
 public:
  static constexpr int kRows = 8, kOrientations = 6;
  static constexpr int kCellPixels = 8;  ///< A cell's width on the canvas.

  /// The width of a window, in cells, for a survey on this canvas.
  static int WidthFor(const CanvasShape& survey);
  static int ValuesIn(int width) { return width * kRows * (kOrientations + Cells::kSlopes); }

  explicit Windows(Pyramid& frame);

  /// The first columns of all the windows of a width. A frame narrower than that has one, at its middle.
  static std::vector<int> Starts(const CanvasShape& shape, int width);
  /// Those of the three that are stored for a view.
  static std::array<int, 3> StoredStarts(const CanvasShape& shape, int width);
  /// The azimuth of a window's middle.
  static double Azimuth(const CanvasShape& shape, int start, int width);

  /// A window less `mean`, which sets its width. Columns beyond the frame are zero.
  std::vector<float> Centred(int start, std::span<const float> mean) const;

  /// The unit vector of its principal components.
  std::array<float, kCodeSize> Code(int start, std::span<const float> mean, const float* basis) const;

 private:
  Cells cells_;
  bool wraps_;
};

}  // namespace bearings
