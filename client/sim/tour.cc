#include "client/sim/tour.h"

#include <algorithm>
#include <limits>

namespace bearings::sim {

Tour::Tour(std::vector<Pose2> corners) : corners_(corners), distances_{0} {
  corners_.insert(corners_.end(), corners.rbegin() + 1, corners.rend());
  for (size_t i = 0; i + 1 < corners_.size(); ++i) {
    Pose2 &from = corners_[i], &to = corners_[i + 1];
    from.yaw = std::atan2(to.y - from.y, to.x - from.x);
    distances_.push_back(distances_.back() + Distance(from, to));
  }
}

Pose2 Tour::At(double distance) const {
  distance = std::max(0.0, distance - length() * std::floor(distance / length()));
  const size_t leg = std::ranges::upper_bound(distances_, distance) - distances_.begin() - 1;
  return corners_[leg] * Pose2{distance - distances_[leg]};
}

double Tour::Nearest(const Pose2& pose) const {
  double best = 0, least_cost = std::numeric_limits<double>::infinity();
  for (size_t leg = 0; leg + 1 < corners_.size(); ++leg) {
    const Pose2 seen = corners_[leg].Inverse() * pose;
    const double along = std::clamp(seen.x, 0.0, distances_[leg + 1] - distances_[leg]);
    const double cost = std::hypot(seen.x - along, seen.y) + 1e-3 * std::abs(seen.yaw);
    if (cost < least_cost) {
      least_cost = cost;
      best = distances_[leg] + along;
    }
  }
  return best;
}

}  // namespace bearings::sim
