#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>

#include "core/formats/camera.h"

namespace bearings {

/// The camera flags as a user typed them. At most one of the first four may be set.
struct CameraChoice {
  std::string camera_file;         ///< --camera
  std::optional<double> hfov_deg;  ///< --hfov-deg
  bool panorama = false;           ///< --panorama
  std::string ring;                ///< --ring
  std::string mount;               ///< --mount
};

inline constexpr char kRingHelp[] =
    "A mirror or upright fisheye: CX,CY,INNER,OUTER,INNER_DEG,OUTER_DEG[,AHEAD_DEG][,mirrored]. The ring's "
    "centre and radii in pixels, the elevation above the horizon at each radius, where ahead lies "
    "(clockwise from straight up), and 'mirrored' if the robot's right lies counter-clockwise of ahead";

inline constexpr char kMountHelp[] =
    "The camera's pose on the robot: X,Y,Z,ROLL,PITCH,YAW in metres and radians, as in a ROS static "
    "transform (x ahead, z up, a positive pitch looks down)";

/// The camera.yaml or sensor.yaml beside a manifest or an image, or in or beside a folder. Empty if there is
/// none.
std::filesystem::path FindCameraFile(const std::filesystem::path& input);

/// The camera that the flags describe. A lens or a mount that they leave out is that of the input's own
/// camera file, if it has one. The result is valid.
absl::StatusOr<Camera> ResolveCamera(const CameraChoice& choice, const std::filesystem::path& input);

}  // namespace bearings
