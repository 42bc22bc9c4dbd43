#pragma once

#include <cstdint>
#include <span>

// A belief over places adds up to 1, so it cannot notice another building; nor can a few components, in which
// a blank wall is close to many a room. The gate looks at all the pixels of the frame and of its nearest
// view.

namespace bearings {

class Map;

/// Pearson's, of two patches; 0 if either is flat.
float Correlation(std::span<const uint8_t> a, std::span<const uint8_t> b);

/// The usual correlation between neighbouring views. A frame from between them does better with the nearer.
float NeighbourCorrelation(const Map& map, std::span<const uint8_t> patches);

/// The log ratio for "the frame is from this map", given its correlation with the nearest view.
float GateLogRatio(float correlation, float neighbour_correlation);

}  // namespace bearings
