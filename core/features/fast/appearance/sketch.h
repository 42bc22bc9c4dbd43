#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/image/canvas.h"

namespace bearings {

class Sections;
class ViewImages;

/// The layout of a sketch: a picture's edges on a coarse grid and then on a fine one, as bytes. Each grid
/// runs column by column, as Cells does.
struct SketchShape {
  static constexpr int kCoarsePixels = 8;
  static constexpr int kCoarseChannels = 6 + Cells::kSlopes, kFineChannels = 10 + Cells::kSlopes;

  explicit SketchShape(const CanvasShape& survey);

  size_t coarse_values() const { return static_cast<size_t>(coarse.width) * coarse.height * kCoarseChannels; }
  size_t fine_values() const { return static_cast<size_t>(fine.width) * fine.height * kFineChannels; }
  size_t values() const { return coarse_values() + fine_values(); }

  /// A frame's raw values. A frame of another width is cut or padded evenly.
  std::vector<float> Measure(Pyramid& frame) const;

  int width_pixels;
  bool wraps;
  Size coarse, fine;
};

/// Makes sketches that keep what is particular to a picture. It takes away the survey's mean, and damps
/// the patterns that many of its views share (a tunnel, a bend to the left), which would otherwise match
/// wherever they recur. Immutable.
class Sketcher {
 public:
  static void Train(const ViewImages& images, Sections& sections);
  static absl::StatusOr<Sketcher> Open(const Sections& sections, const CanvasShape& survey);

  const SketchShape& shape() const { return shape_; }
  std::vector<int8_t> Sketch(Pyramid& frame) const;

 private:
  explicit Sketcher(const CanvasShape& survey) : shape_(survey) {}

  SketchShape shape_;
  std::span<const float> mean_;
  /// kCodeSize values for each fine value: the leading principal components, each scaled so that taking
  /// away the projection leaves it half whitened.
  std::span<const float> common_;
};

}  // namespace bearings
