#include "core/features/eigenspace/turning.h"

#include <algorithm>

#include "core/map/map.h"

namespace bearings {
namespace {

/// Views further apart overlap too little for anything to lie between them.
constexpr double kLongestStepRad = Radians(35);

}  // namespace

TurningPaths::TurningPaths(const Map& map, const StoredMatrix& features) {
  if (map.heading_step_rad() > kLongestStepRad) return;
  for (const Place& place : map.places()) {
    std::vector<int> views = place.views;
    std::ranges::stable_sort(views, {}, [&](int view) { return map.view(view).pose.yaw; });
    for (size_t i = 0; i < views.size(); ++i) {
      const int from = views[i], to = views[(i + 1) % views.size()];
      const float turn_rad = WrapAngle(map.view(to).pose.yaw - map.view(from).pose.yaw);
      const float squared_length = (features.row(to) - features.row(from)).squaredNorm();
      if (turn_rad > 0 && turn_rad < 1.5 * map.heading_step_rad() && squared_length > 0) {
        segments_.push_back({from, to, turn_rad, squared_length});
      }
    }
  }
}

Eigen::ArrayXf TurningPaths::Approach(Eigen::ArrayXf& squared_distances) const {
  Eigen::ArrayXf turns = Eigen::ArrayXf::Zero(squared_distances.size()), nearest = squared_distances;
  for (const auto& [from, to, turn_rad, squared_length] : segments_) {
    const float along = (squared_distances[from] - squared_distances[to] + squared_length) / 2;
    const float share = std::clamp(along / squared_length, 0.f, 1.f);
    const float squared = squared_distances[from] + share * (share * squared_length - 2 * along);
    for (const auto& [view, turn] : {std::pair(from, share * turn_rad), {to, (share - 1) * turn_rad}}) {
      if (squared < nearest[view]) std::tie(nearest[view], turns[view]) = std::pair(squared, turn);
    }
  }
  squared_distances = std::move(nearest);
  return turns;
}

}  // namespace bearings
