#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/features/fast/geometry/scene.h"

namespace bearings {

/// A survey view as depth estimation sees it.
struct Witness {
  Eye eye;
  Pyramid frame;
};

struct DepthOptions {
  double nearest = 0.4;  ///< The smallest range that is tried.
  /// How far below the camera the floor is, if there is a flat one. Nothing lies beyond it, and a surface
  /// that nothing else places is likely to be on it.
  std::optional<double> floor_drop;
};

/// The inverse range at each pixel of the coarsest level.
struct DepthMap {
  Size size;
  std::vector<float> inverse_range;
  std::vector<float> step;  ///< The difference in inverse range to the next one that was tried.
};

/// Tries 64 ranges at each pixel against the neighbours, and picks those that agree with them and with
/// the pixels around (semi-global matching, Hirschmüller 2008). About 2 ms with 8 neighbours.
DepthMap SweepDepths(Witness& view, std::span<Witness> neighbours, const DepthOptions& options);

}  // namespace bearings
