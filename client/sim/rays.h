#pragma once

#include <array>
#include <optional>

#include "core/formats/camera.h"

namespace bearings::sim {

/// The lens of a simulated camera whose own is unknown.
inline constexpr double kDefaultFieldOfViewDeg = 70;

/// The calibration of an ideal lens at one size.
CalibratedLens Calibrate(const FieldOfViewLens& lens, Size size);

/// The unit direction, in the camera's axes (x ahead, z up), that a point of an image of `size` sees; nothing
/// if it lies outside the lens's picture. (0, 0) is the centre of the top left pixel.
///
/// It shares no code with the localizer's projection, so each checks the other.
std::optional<std::array<double, 3>> RayThrough(const Lens& lens, Size size, double x, double y);

}  // namespace bearings::sim
