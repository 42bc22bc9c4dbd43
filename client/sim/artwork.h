#pragma once

#include "client/sim/random.h"
#include "client/sim/sheet.h"

// What each kind of surface looks like. Sizes are in metres.

namespace bearings::sim {

inline constexpr double kBayLength = 2.5;  ///< Between a rack's uprights.

Sheet PaintWall(double width, double height, Random& random);
Sheet PaintFloor(double width, double height, Random& random);
Sheet PaintCeiling(double width, double height, Random& random);
Sheet PaintCrate(double width, double height, Random& random);
Sheet PaintSign(double width, double height, Random& random);
Sheet PaintClothes(double width, double height, Random& random);

/// Racks painted with equal `stock` hold the same goods, but for a share `variety` of their shelves, which
/// are filled from `own`.
Sheet PaintRack(double width, double height, Random stock, double variety, Random& own);

/// The share of the usual light that is left on each part of a floor: pools of darkness and shadows' edges.
Sheet PaintLighting(double width, double height, Random& random);

}  // namespace bearings::sim
