#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "client/sim/site.h"

namespace bearings::sim {

struct Hit {
  float shade = 0;  ///< 0..255.
  float distance = 0;
  int surface = -1;  ///< Equal for two rays that end on the same face.
};

/// A site as seen from one point. It sorts the boxes by direction and distance once, so that a ray is tested
/// against one or two of them, whatever the size of the site. It borrows its arguments.
class Scene {
 public:
  Scene(const Site& site, std::span<const Box> visitors, const Vector3& eye);

  /// What a cone of rays sees, given its unit axis and the square of its width in radians.
  Hit Cast(const Vector3& ray, float spread_squared) const;

 private:
  struct Obstacle {
    Vector3 low, high;  ///< From the eye.
    float distance;
    int first_sector, sectors;
    const Box* box;
  };

  void Add(const Box& box);

  const Site& site_;
  Vector3 eye_;
  std::vector<Obstacle> obstacles_;
  std::vector<int> sector_starts_;  ///< Into `by_sector_`.
  std::vector<int> by_sector_;      ///< Each sector's obstacles, the nearest first.
};

}  // namespace bearings::sim
