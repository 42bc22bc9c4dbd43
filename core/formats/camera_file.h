#pragma once

#include <absl/status/statusor.h>

#include <filesystem>

#include "core/formats/camera.h"

namespace bearings {

/// The calibration that a manifest's folder offers by default.
inline constexpr char kCameraFileName[] = "camera.yaml";

/// Reads a ROS camera_info YAML file. It describes unrectified images, so the rectification and
/// projection matrices are not used. The result is valid; errors name the path and the field.
absl::StatusOr<CalibratedLens> ReadCameraFile(const std::filesystem::path& path);

absl::Status WriteCameraFile(const std::filesystem::path& path, const CalibratedLens& lens);

}  // namespace bearings
