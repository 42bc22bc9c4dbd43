#pragma once

#include <optional>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {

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
  /// each. Costs about 10 µs.
  Result Scan(const Cloud& cloud, const Eye& guess, double radius) const;

 private:
  SlopeResponses responses_;
};

}  // namespace bearings
