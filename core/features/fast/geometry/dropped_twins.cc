#include "core/features/fast/geometry/dropped_twins.h"

#include <algorithm>
#include <map>

namespace bearings {

bool Shows(const Scene& scene, const Pose2& eye) {
  return std::ranges::any_of(scene.ViewsFor(eye, scene.shape(), 1, {}), [&](const std::vector<int>& views) {
    return Distance(scene.eye(views.front()).pose, eye) < scene.reach() / 2;
  });
}

std::vector<DroppedTwin> FindDroppedTwins(std::span<const DroppedTwin> known, const Scene& scene) {
  std::map<int, Pose2> dropped;
  for (const DroppedTwin& twin : known) {
    if (Shows(scene, twin.eye)) continue;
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
