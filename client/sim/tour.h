#pragma once

#include <vector>

#include "client/sim/random.h"
#include "core/formats/pose.h"

namespace bearings::sim {

/// A way through a whole site, out and back again, without end.
class Tour {
 public:
  Tour() = default;
  /// At least two corners, no two neighbours alike. Their headings are not used.
  explicit Tour(std::vector<Pose2> corners);

  /// Out and back, in metres.
  double length() const { return distances_.back(); }

  /// The pose, facing along the tour, after any distance from its start.
  Pose2 At(double distance) const;

  Pose2 RandomPose(Random& random) const { return At(random.Uniform(0, length())); }

  /// The distance along the tour at which it passes nearest to `pose`, in the direction that it faces.
  double Nearest(const Pose2& pose) const;

 private:
  std::vector<Pose2> corners_;     ///< Each faces the next.
  std::vector<double> distances_;  ///< To each corner.
};

}  // namespace bearings::sim
