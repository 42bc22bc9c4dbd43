#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <span>

#include "core/features/fast/retrieval/index.h"
#include "core/features/method.h"

namespace bearings {

class Map;
struct TrainOptions;

// The default method where the camera is known: a continuous pose, by aligning the frame to points of
// known depth.

/// Returns false, and stores nothing, if the views overlap too little to give depth.
absl::StatusOr<bool> TrainGeometry(const Map& map, const Canvas& canvas, const Index& index,
                                   std::span<const GreyImage> images, const TrainOptions& options,
                                   Sections& sections);

absl::StatusOr<std::unique_ptr<Method>> OpenGeometry(const Map& map, const CanvasShape& shape,
                                                     const Index& index, const Sections& sections);

}  // namespace bearings
