#pragma once

#include <vector>

#include "core/features/fast/geometry/confidence.h"
#include "core/features/fast/geometry/self_test.h"

namespace bearings {

/// A view whose stated pose is wrong.
struct Misplaced {
  int view = 0;
  Pose2 found;  ///< The robot's pose, as the other views put it.
};

struct PoseCheck {
  std::vector<Misplaced> misplaced;
  double median_quality = 0;  ///< Of the views against their neighbours, at their stated poses.
};

/// Finds the views that their neighbours contradict at the stated pose and place with confidence at another.
/// Those before `first_view` have been checked already.
PoseCheck FindMisplaced(const SelfTest& test, const Confidence& confidence, int first_view);

}  // namespace bearings
