#pragma once

#include <span>

#include "core/features/fast/geometry/confidence.h"

namespace bearings {

struct TrainOptions;

/// Learns a site's confidence from its survey. Some hundreds of views are relit, partly covered and
/// searched for, with their own spot hidden, and again with everything that sees the same things hidden.
Confidence Calibrate(const Map& map, const Index& index, const Scene& scene, const Canvas& canvas,
                     std::span<const GreyImage> images, const TrainOptions& options);

}  // namespace bearings
