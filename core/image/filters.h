#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/image/grey_image.h"
#include "core/image/plane.h"

namespace bearings {

// Image filters in vector code, chosen for the processor at run time.

/// For each pixel of a plane, padding included, where it lies in a source image.
struct WarpTable {
  static constexpr int kFractionBits = 6;

  Size size;
  bool wraps = false;
  /// The index of the source pixel above and left of it, then the fractions across and down.
  std::vector<uint32_t> entries;
};

/// Bilinear resampling of an image with less than 2^20 pixels.
Plane Warp(const GreyImage& image, const WarpTable& table);

/// Means of 2x2 pixels. The width must be even.
Plane Halve(const Plane& plane);

/// (image - local mean) / local deviation, which hardly changes with the lighting. `seen` has a 1 for each
/// pixel that the camera sees and a 0 for the others. `noise` is the deviation that counts as none.
ContrastImage LocalContrast(const Plane& grey, const Plane& seen, float noise);

/// For each cell of a grid: how much edge of each orientation it has, then its mean slope across and down.
struct Cells {
  static constexpr int kSlopes = 2;

  Size size;
  int orientations = 0;
  std::vector<float> values;  ///< At [(column * height + row) * channels() + channel].

  int channels() const { return orientations + kSlopes; }
  const float* Column(int column) const {
    return &values[static_cast<size_t>(column) * size.height * channels()];
  }

  /// Takes the root of each orientation, so that no few strong edges decide, and weights the slopes.
  void Compress(float slope_weight) {
    for (auto cell = values.begin(); cell != values.end(); cell += channels()) {
      for (int i = 0; i < channels(); ++i)
        cell[i] = i < orientations ? std::sqrt(cell[i]) : slope_weight * cell[i];
    }
  }
};

struct CellOptions {
  Size size;
  int orientations = 0;
  int mean_radius = 4;  ///< Of the square whose mean gradient each is divided by; at most 8.
  float noise = 8;      ///< A gradient this small counts as none.
};

/// Pools gradient magnitude over its local mean into cells that overlap by half. In the orientations an
/// edge and its reverse count alike, as shadows and seasons swap them. Only the slopes tell them apart.
Cells OrientationCells(const Plane& grey, const Plane& seen, const CellOptions& options);

}  // namespace bearings
