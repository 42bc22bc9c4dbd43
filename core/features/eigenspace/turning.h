#pragma once

#include <vector>

#include "core/features/appearance/matrix.h"

namespace bearings {

class Map;

/// The paths that features take as the robot turns on each spot: straight lines from each view to the next
/// (Murase and Nayar's parametric eigenspace). They match a frame whose heading lies between those of the
/// survey, and tell that heading.
class TurningPaths {
 public:
  TurningPaths() = default;
  /// The features have a view in each row.
  TurningPaths(const Map& map, const StoredMatrix& features);

  bool empty() const { return segments_.empty(); }

  /// Lowers a frame's squared distance to each view to that of the nearest point on the paths through the
  /// view, and returns the turn from the view to that point.
  Eigen::ArrayXf Approach(Eigen::ArrayXf& squared_distances) const;

 private:
  struct Segment {
    int from, to;
    float turn_rad, squared_length;
  };

  std::vector<Segment> segments_;
};

}  // namespace bearings
