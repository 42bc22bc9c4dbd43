#include "core/features/fast/geometry/self_test.h"

#include <algorithm>

namespace bearings {

Matcher SelfTest::Hiding(int view, double radius, const GreyImage& image) const {
  Matcher matcher(index, scene, images.canvas(view), image, scene.eye(view).height);
  matcher.Restrict([this, view, radius](int other) {
    return Distance(map.view(view).pose, map.view(other).pose) > radius;
  });
  return matcher;
}

double SelfTest::OwnSpot() const { return std::max(0.3 * map.spacing(), 0.09 * scene.reach()); }

bool SelfTest::IsNear(const Fit& fit, int view, double tolerances) const {
  const Pose2 &found = fit.alignment.eye.pose, &truth = scene.eye(view).pose;
  return Distance(found, truth) <= tolerances * map.info().tolerance &&
         HeadingGap(found, truth) <= tolerances * kHeadingToleranceRad;
}

}  // namespace bearings
