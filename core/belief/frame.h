#pragma once

#include <cstdint>
#include <optional>

#include "core/formats/pose.h"
#include "core/image/decode.h"

namespace bearings {

inline constexpr int kMaxCameras = 8;

struct Odometry {
  Pose2 odom_from_robot;
  uint32_t epoch = 0;  ///< Changes when odometry restarts.
};

/// An image, odometry, or both.
struct Frame {
  uint64_t sequence = 0;         ///< Rising; 0 if the robot does not number its frames.
  std::optional<double> time_s;  ///< On the robot's own clock.
  int camera = 0;                ///< An index into LocalizerOptions::cameras.
  std::optional<ImageBytes> image;
  std::optional<Odometry> odometry;
};

}  // namespace bearings
