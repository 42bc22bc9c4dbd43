#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/fast/geometry/scene.h"

namespace bearings {

/// A view's look-alike that has been dropped from the map, and is still in the building.
struct DroppedTwin {
  int64_t view = 0;
  Pose2 eye;
};

/// Whether a scene has a view from near a pose.
bool Shows(const Scene& scene, const Pose2& eye);

/// Of the twins that an earlier model knew, those that the scene no longer shows, in order of view. The views
/// beside each have it too, since their own searches may have missed it.
std::vector<DroppedTwin> FindDroppedTwins(std::span<const DroppedTwin> known, const Scene& scene);

}  // namespace bearings
