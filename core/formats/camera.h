#pragma once

#include <absl/status/status.h>

#include <array>
#include <optional>
#include <variant>

namespace bearings {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Nothing is known about the lens, so images are compared by appearance alone.
struct UnknownLens {
  bool operator==(const UnknownLens&) const = default;
};

/// A centred lens with square pixels and no distortion, at any image size.
struct FieldOfViewLens {
  double horizontal_rad = 0;
  bool operator==(const FieldOfViewLens&) const = default;
};

/// A ROS camera_info calibration. It also holds for frames of the same shape at another size.
struct CalibratedLens {
  enum class Distortion { kPlumbBob, kRationalPolynomial, kEquidistant };

  Size size;
  double fx = 0, fy = 0, cx = 0, cy = 0;  ///< Pixels; (0, 0) is the centre of the top left pixel.
  Distortion distortion = Distortion::kPlumbBob;
  std::array<double, 8> coefficients{};  ///< In ROS order, zero beyond those that the model has.
  bool operator==(const CalibratedLens&) const = default;
};

/// A 360° equirectangular strip with square pixels. The centre looks ahead; columns run clockwise.
struct PanoramaLens {
  bool operator==(const PanoramaLens&) const = default;
};

/// A ring around the vertical, as a mirror or an upright fisheye gives. Elevation is linear in radius.
struct RingLens {
  Size size;  ///< The image that the pixel values below refer to; zero means each frame's own size.
  double cx = 0, cy = 0;
  double inner_radius = 0, outer_radius = 0;
  double inner_elevation_rad = 0, outer_elevation_rad = 0;  ///< Above the horizon, at each radius.
  double ahead_rad = 0;   ///< Where the camera's x axis lies in the image, clockwise from straight up.
  bool mirrored = false;  ///< False if what is to the robot's right lies clockwise of ahead.
  bool operator==(const RingLens&) const = default;
};

using Lens = std::variant<UnknownLens, FieldOfViewLens, CalibratedLens, PanoramaLens, RingLens>;

/// The camera's pose on the robot as in a ROS static transform: metres and radians, x ahead, z up,
/// R = Rz(yaw) Ry(pitch) Rx(roll), so a positive pitch looks down. The lens looks along its own x.
struct Mount {
  double x = 0, y = 0, z = 0, roll = 0, pitch = 0, yaw = 0;
  bool operator==(const Mount&) const = default;
};

struct Camera {
  Lens lens;
  std::optional<Mount> mount;  ///< Without one: level at the robot's origin, at an unknown height.
  bool operator==(const Camera&) const = default;
};

/// Refuses values that no camera has (not finite, a focal length of zero), naming the field.
absl::Status Validate(const Camera& camera);

}  // namespace bearings
