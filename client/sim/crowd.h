#pragma once

#include <cstdint>
#include <vector>

#include "client/sim/shot.h"
#include "client/sim/site.h"

namespace bearings::sim {

/// Passers-by. Each paces up and down one 3 m square of the floor, so where they are depends on the time
/// alone.
class Crowd {
 public:
  /// `density` is the share of the squares that have someone in them.
  Crowd(double density, uint64_t seed);

  /// Those within about 9 m of the robot.
  std::vector<Box> Around(const Site& site, const Shot& shot) const;

 private:
  double density_;
  uint64_t seed_;
  std::vector<Box> bodies_, heads_;  ///< At the origin.
};

}  // namespace bearings::sim
