#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "core/features/fast/retrieval/index.h"
#include "core/features/method.h"

namespace bearings {

class Map;
struct TrainOptions;

// The default method where there is no geometry: the stored views that a frame is most like, patch by patch.

absl::Status TrainAppearance(const Map& map, const Index& index, const ViewImages& images,
                             const TrainOptions& options, Sections& sections);

absl::StatusOr<std::unique_ptr<Method>> OpenAppearance(const Map& map, const CanvasShape& shape,
                                                       const Index& index, const Sections& sections);

}  // namespace bearings
