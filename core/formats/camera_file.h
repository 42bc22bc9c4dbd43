#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <filesystem>
#include <optional>

#include "core/formats/camera.h"

namespace bearings {

/// The calibration that a manifest's folder offers by default.
inline constexpr char kCameraFileName[] = "camera.yaml";

/// EuRoC's name for it.
inline constexpr char kSensorFileName[] = "sensor.yaml";

struct CameraFile {
  Camera camera;  ///< Its lens is a calibrated one, or unknown if the file gives only a mount.
  /// EuRoC's T_BS, row by row: the pose of the camera's optical frame on the body that a trajectory follows.
  std::optional<std::array<double, 16>> body_from_optical;
};

/// Reads a ROS camera_info YAML file, to which a `mount` may be added, or a EuRoC sensor.yaml. They describe
/// unrectified images, so the rectification and projection matrices are not used. The camera is valid;
/// errors name the path and the field.
absl::StatusOr<CameraFile> ReadCameraFile(const std::filesystem::path& path);

/// The mount that a file gives, whatever else is or is not in it.
absl::StatusOr<std::optional<Mount>> ReadMount(const std::filesystem::path& path);

absl::Status WriteCameraFile(const std::filesystem::path& path, const CalibratedLens& lens);

}  // namespace bearings
