#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "client/sim/crowd.h"
#include "client/sim/scene.h"
#include "client/sim/shot.h"
#include "client/sim/site.h"
#include "core/formats/camera.h"
#include "core/image/grey_image.h"

namespace bearings::sim {

/// How high a camera without a mount is, in metres.
inline constexpr double kDefaultCameraHeight = 0.6;

/// All that makes two images from one pose differ. The defaults are a cheap camera on an ordinary day.
struct Conditions {
  double noise = 2;                  ///< The sensor's, in grey levels.
  double exposure = 1;               ///< A gain; 0 is a covered lens.
  double exposure_jitter = 0.05;     ///< Its relative deviation from frame to frame.
  double wobble_rad = Radians(0.3);  ///< The deviation of the robot's pitch and roll.
  double relighting = 0;             ///< 0 is the usual light; 1 has pools of darkness and new shadows.
  double passers_by = 0;             ///< The share of 3 m squares that have a person in them.
  double shutter_s = 0;              ///< For motion blur.
  uint64_t seed = 0;
};

inline constexpr Conditions kPerfectConditions{.noise = 0, .exposure_jitter = 0, .wobble_rad = 0};

/// Takes the pictures of one camera in one site. Immutable, so any thread may call it.
class Renderer {
 public:
  /// The camera must be valid, and between the floor and the ceiling.
  Renderer(Site site, const Camera& camera, Size size, const Conditions& conditions = {});

  GreyImage Render(const Shot& shot) const;

  const Camera& camera() const { return camera_; }
  Size size() const { return size_; }

 private:
  /// In the robot's axes.
  struct PixelRay {
    Vector3 centre{};
    Vector3 right{}, down{};   ///< The change in direction over one pixel.
    float spread_squared = 0;  ///< 0 outside the lens's picture.
  };
  struct Viewpoint;

  Hit Look(const Viewpoint& viewpoint, const Vector3& ray_in_robot, float spread_squared) const;
  std::vector<float> SmoothEdges(const Viewpoint& viewpoint, const std::vector<Hit>& hits) const;
  std::vector<float> Blur(const std::vector<float>& sharp, const std::vector<Hit>& hits,
                          Velocity velocity) const;
  GreyImage Expose(const std::vector<float>& light, Random& random) const;

  Site site_;
  Camera camera_;
  Mount mount_;
  Size size_;
  Conditions conditions_;
  Crowd crowd_;
  std::optional<Texture> lighting_;
  std::vector<PixelRay> rays_;
  std::vector<float> noise_;
};

}  // namespace bearings::sim
