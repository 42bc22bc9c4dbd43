#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/features/fast/geometry/cloud.h"
#include "core/image/canvas.h"

namespace bearings {

// The vector loops that project a cloud into an image. Each costs O(points).

/// A contrast image with the shape of its level.
struct Target {
  const ContrastImage& image;
  CanvasShape shape;
};

/// The normal equations of one robust Gauss-Newton step in the eye's own axes, for the unknowns (ahead,
/// left, yaw, pitch, roll).
struct NormalEquations {
  static constexpr int kUnknowns = 5;

  std::array<float, size_t{kUnknowns} * kUnknowns> hessian{};
  std::array<float, kUnknowns> gradient{};
};

NormalEquations Linearize(const Cloud& cloud, const Eye& eye, const Target& target);

/// How each point's look compares with the image where it lands. product / energy is 1 for the same
/// look, about 0 for an unrelated one and -1 for the opposite.
struct Comparison {
  std::vector<float> product;
  std::vector<float> energy;  ///< 0 for a point that lands out of view.
  std::vector<float> column, row;
};

void Compare(const Cloud& cloud, const Eye& eye, const Target& target, Comparison& out);

/// Writes points after the last of a cloud, which must have room for them. Cloud::Append calls it.
void UnpackPoints(std::span<const Point> points, const CanvasShape& shape, const Eye& eye, Cloud& cloud);

}  // namespace bearings
