#pragma once

#include "core/features/appearance/matrix.h"

namespace bearings {

class Map;

/// The covariance S that all views share: how far a frame's features lie from those of the nearest view.
struct Spread {
  Matrix whitener;   ///< |whitener (a - b)|² is the squared Mahalanobis distance.
  double scale = 0;  ///< The factor on the neighbours' covariance, if that is what it is.
};

/// The paper's: the covariance of all the views' features.
Spread LiteralSpread(const Matrix& features);

/// Half the covariance of the differences between neighbouring views, in heading and in position, times the
/// scale at which the views of a hidden place give the most belief to the places around it.
Spread NeighbourSpread(const Map& map, const Matrix& features);

}  // namespace bearings
