#pragma once

#include <optional>
#include <string>

#include "core/formats/pose.h"

namespace bearings::sim {

struct Velocity {
  double m_per_s = 0;  ///< Ahead.
  double rad_per_s = 0;
};

/// The moment at which an image is taken.
struct Shot {
  Pose2 map_from_robot;  ///< The truth.
  double time_s = 0;     ///< It places the passers-by and seeds the noise, so equal shots give equal images.
  Velocity velocity;
  std::optional<Pose2> odom_from_robot;
  std::string place, episode;
};

}  // namespace bearings::sim
