#include "core/features/appearance/neighbours.h"

#include "core/features/appearance/pca.h"
#include "core/map/map.h"

namespace bearings {

std::vector<ViewPairs> NeighbouringViews(const Map& map, int most) {
  std::vector<ViewPairs> kinds(2);
  for (const int view : Subsample(map.view_count(), most)) {
    const Pose2& pose = map.view(view).pose;
    std::pair<double, int> nearest[2] = {{INFINITY, -1}, {INFINITY, -1}};
    for (const int other : map.ViewsNear(pose, 2 * map.spacing())) {
      const double steps = Distance(pose, map.view(other).pose) / map.spacing();
      const double turn = HeadingGap(pose, map.view(other).pose) / kHeadingToleranceRad;
      const bool stepped = steps > 0.5;
      if (stepped || turn > 0.25) nearest[stepped] = std::min(nearest[stepped], {steps + turn, other});
    }
    for (const int kind : {0, 1}) {
      const int other = nearest[kind].second;
      if (other < 0 || HeadingGap(pose, map.view(other).pose) > kPi / 2) continue;
      kinds[kind].firsts.push_back(view);
      kinds[kind].seconds.push_back(other);
    }
  }
  std::erase_if(kinds, [](const ViewPairs& pairs) { return pairs.firsts.empty(); });
  return kinds;
}

}  // namespace bearings
