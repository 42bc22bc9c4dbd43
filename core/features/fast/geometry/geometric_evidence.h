#pragma once

#include "core/features/fast/geometry/confidence.h"
#include "core/features/method.h"

namespace bearings {

/// All that a model with geometry knows about a site.
struct SiteGeometry {
  Index index;
  Scene scene;
  Confidence confidence;
  double tolerance = 0;
};

/// A robot's camera, as the geometry needs it.
struct RobotEye {
  Canvas canvas;
  Pose2 robot_from_eye;
  double height = 0;  ///< Above the survey's camera.
};

/// Turns one frame's fits into likelihoods of the robot's pose.
class GeometricEvidence : public Evidence {
 public:
  /// The arguments must outlive it.
  GeometricEvidence(const SiteGeometry& site, const RobotEye& eye, const GreyImage& image,
                    const ViewFilter& allowed)
      : site_(site), eye_(eye), matcher_(site.index, site.scene, eye.canvas, image, eye.height) {
    matcher_.Restrict(allowed);
  }

  Matches Search() override;
  Matches Check(const Pose2& pose, const Covariance& covariance) override;

 private:
  Match ToMatch(const Fit& fit, const Gaussian& map_from_eye, double share) const;

  const SiteGeometry& site_;
  const RobotEye& eye_;
  Matcher matcher_;
};

}  // namespace bearings
