#include "core/features/fast/geometry/dropped_twins.h"

#include <algorithm>
#include <map>

namespace bearings {

std::vector<DroppedTwin> FindDroppedTwins(std::span<const DroppedTwin> known, const Scene& scene) {
  std::map<int, Pose2> dropped;
  for (const DroppedTwin& twin : known) {
    const auto shows_it = [&](const std::vector<int>& views) {
      return Distance(scene.eye(views.front()).pose, twin.eye) < scene.reach() / 2;
    };
    if (std::ranges::any_of(scene.ViewsFor(twin.eye, scene.shape(), 1, {}), shows_it)) continue;
    const int view = static_cast<int>(twin.view);
    dropped[view] = twin.eye;
    const Pose2 twin_from_map = twin.eye * scene.eye(view).pose.Inverse();
    for (const int other : scene.ViewsBeside(view))
      dropped.try_emplace(other, twin_from_map * scene.eye(other).pose);
  }
  std::vector<DroppedTwin> twins;
  twins.reserve(dropped.size());
  for (const auto& [view, eye] : dropped) twins.push_back({view, eye});
  return twins;
}

}  // namespace bearings
