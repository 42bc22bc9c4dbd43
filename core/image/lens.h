#pragma once

#include <absl/status/status.h>

#include <array>
#include <optional>

#include "core/formats/camera.h"

namespace bearings {

using Direction = std::array<double, 3>;

struct Pixel {
  double x = 0, y = 0;  ///< (0, 0) is the centre of the top left pixel.
};

/// Where the directions around a robot fall in a camera's image: its lens and the rotation of its mount.
class Projector {
 public:
  /// For images of `size` that show the camera's whole picture. A ring lens must have its size set, and
  /// the lens must not be unknown.
  Projector(const Camera& camera, Size size);

  /// The pixel that sees a direction given in the robot's axes, or nothing if it is out of view.
  std::optional<Pixel> Project(const Direction& in_robot) const;

 private:
  std::optional<Pixel> ThroughLens(const Direction& in_camera) const;

  Lens lens_;
  Size size_, lens_size_;
  std::array<double, 9> camera_from_robot_{};
  double max_off_axis_rad_ = 0;  ///< Beyond this, a distortion polynomial folds back into the image.
};

/// The camera with a ring lens's missing size set to that of its frames.
Camera ForFrameSize(Camera camera, Size frame);

/// The image size that a lens's figures refer to; zero for a lens that fits any.
Size CalibratedSize(const Lens& lens);

/// An error that gives both sizes, unless `frame` has the shape of `expected`, at any scale.
absl::Status CheckShape(Size frame, Size expected);

}  // namespace bearings
