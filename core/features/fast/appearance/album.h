#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "core/features/fast/appearance/sketch.h"
#include "core/features/fast/retrieval/index.h"

namespace bearings {

class Map;

/// What training learns about comparing a site's views.
struct AlbumScales {
  float flexible_weight = 0;  ///< Of PatchMatcher's flexible score beside its rigid one.
  float least_baseline = 0;   ///< A score below this is no match on this site, whatever the runners-up.
  float usual_tail = 0;       ///< The typical Ranking::tail.
};

/// The sketches of all the views. Immutable.
struct Album {
  static absl::StatusOr<Album> Open(const Sections& sections, const Map& map, const CanvasShape& shape,
                                    const Index& index);

  std::span<const int8_t> Sketch(int view) const {
    return sketches.subspan(view * sketcher.shape().values(), sketcher.shape().values());
  }

  const Map* map;
  Index index;
  CanvasShape canvas;
  Sketcher sketcher;
  std::span<const int8_t> sketches;
  /// For each view, how much better than usual it is matched from other places. A view that is like many
  /// has to score higher to mean as much.
  std::span<const float> commonness;
  AlbumScales scales;
};

}  // namespace bearings
