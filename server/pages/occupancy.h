#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>

#include "core/formats/pose.h"
#include "core/image/grey_image.h"

namespace bearings::server {

/// A site's floor plan, as ROS's map_server reads it: a YAML file that names a PGM, PNG or JPEG image.
struct OccupancyMap {
  enum Shade : uint8_t { kOccupied = 140, kUnknown = 232, kFree = 255 };

  GreyImage shades;
  double resolution = 0;  ///< The side of a pixel.
  Pose2 map_from_corner;  ///< The image's lower left corner.

  /// Nothing for an empty path.
  static absl::StatusOr<std::optional<OccupancyMap>> Read(const std::filesystem::path& yaml);

  bool IsFree(const Pose2& position) const;
};

}  // namespace bearings::server
