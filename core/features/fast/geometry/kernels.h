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

/// For each of 8 directions of slope, how well each pixel agrees with it. Rows are padded so that
/// kTurns bytes can be read from any column.
struct SlopeResponses {
  static constexpr int kDirections = 8, kTurns = 16;

  CanvasShape shape;
  int stride = 0;
  std::vector<int8_t> values;  ///< At [(direction * (height + 2) + row + 1) * stride + column + kTurns].
};

/// The sums of the responses under a cloud of at most 256 points, for an eye that has turned by each of
/// kTurns whole pixels.
struct TurnScores {
  std::array<int16_t, SlopeResponses::kTurns> sums{};
  int first_shift = 0;  ///< sums[i] is for the points moved right by first_shift + i columns.
};

/// `planes` has, for each point, where its direction's responses start. The turns tried are those that
/// keep the points' mean column near `mean_column`, since a step aside looks much like a turn.
TurnScores ScoreTurns(const Cloud& cloud, const std::vector<int32_t>& planes, const EyeFromCloud& eye,
                      const SlopeResponses& responses, float mean_column);

/// The mean column at which a cloud's points land.
float MeanColumn(const Cloud& cloud, const EyeFromCloud& eye, const CanvasShape& shape);

}  // namespace bearings
