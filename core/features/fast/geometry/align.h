#pragma once

#include <optional>
#include <vector>

#include "core/belief/gaussian.h"
#include "core/features/fast/geometry/scene.h"

namespace bearings {

struct Alignment {
  Eye eye;
  /// What the frame alone says: `eye` without the pull of the prior. The covariance is as if every point
  /// erred on its own; training finds its true scale.
  Gaussian measured;
};

/// Moves an eye until a cloud's points look as the frame does where they land, by robust Gauss-Newton
/// on position, yaw, pitch and roll. It converges from about a pixel and a half of this level.
///
/// A prior keeps it from sliding away where the frame says little. Its covariance is on the scale of
/// Alignment::measured.
Alignment Align(const Cloud& cloud, int level, Pyramid& frame, const Eye& start, int most_steps,
                const std::optional<Gaussian>& prior = std::nullopt);

}  // namespace bearings
