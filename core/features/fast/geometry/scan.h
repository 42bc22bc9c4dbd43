#pragma once

#include <cstdint>
#include <vector>

#include "core/features/fast/geometry/cloud.h"

namespace bearings {

/// For each of 8 directions of slope, how well each pixel agrees with it. Rows are padded so that
/// kTurns bytes can be read from any column.
struct SlopeResponses {
  static constexpr int kDirections = 8, kTurns = 16;

  CanvasShape shape;
  int stride = 0;
  std::vector<int8_t> values;  ///< At [(direction * (height + 2) + row + 1) * stride + column + kTurns].
};

/// Finds the rough pose of a frame near a guess, by trying every pose on a grid: the coarsest points of a
/// view vote wherever the frame has a slope like theirs. It gets alignment close enough to converge.
class Scanner {
 public:
  static constexpr int kLevel = 2;

  struct Result {
    Eye eye;
    double score = 0;  ///< Comparable between clouds.
  };

  explicit Scanner(Pyramid& frame);

  /// Tries positions within about `radius` of the guess, less where the points are close, and 16 turns at
  /// each. The cloud may have 256 points. Costs about 8 µs.
  Result Scan(const Cloud& cloud, const Eye& guess, double radius) const;

 private:
  SlopeResponses responses_;
};

}  // namespace bearings
