#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "core/features/fast/retrieval/index.h"
#include "core/features/method.h"

namespace bearings {

class Map;
struct Revision;
struct TrainOptions;

// The default method where the camera is known: a continuous pose, by aligning the frame to points of
// known depth.

/// Returns false, and stores nothing, if the views overlap too little to give depth.
absl::StatusOr<bool> TrainGeometry(const Map& map, const Index& index, const ViewImages& images,
                                   const TrainOptions& options, Sections& sections);

/// Keeps the depth of the views that stay, and finds that of an added survey from its own images.
absl::Status ReviseGeometry(const Map& map, const Index& index, const ViewImages& images,
                            const Revision& revision, const TrainOptions& options, Sections& sections);

absl::StatusOr<std::unique_ptr<Method>> OpenGeometry(const Map& map, const CanvasShape& shape,
                                                     const Index& index, const Sections& sections);

}  // namespace bearings
