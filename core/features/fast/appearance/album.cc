#include "core/features/fast/appearance/album.h"

#include <algorithm>

#include "core/map/map.h"
#include "core/map/sections.h"

namespace bearings {

absl::StatusOr<Album> Album::Open(const Sections& sections, const Map& map, const CanvasShape& shape,
                                  const Index& index) {
  ASSIGN_OR_RETURN(const Sketcher sketcher, Sketcher::Open(sections, shape));
  Album album{&map, index, shape, sketcher};
  ASSIGN_OR_RETURN(album.sketches,
                   sections.Array<int8_t>("album.sketches", sketcher.shape().values() * map.view_count()));
  ASSIGN_OR_RETURN(album.commonness, sections.Array<float>("album.commonness", map.view_count()));
  ASSIGN_OR_RETURN(album.scales, sections.Value<AlbumScales>("album.scales"));
  const auto modest = [](float value) { return std::abs(value) < 1e3; };
  if (!std::ranges::all_of(album.commonness, modest) || !modest(album.scales.flexible_weight) ||
      !modest(album.scales.least_baseline) ||
      !(album.scales.usual_tail > 1e-6 && modest(album.scales.usual_tail))) {
    return Sections::Inconsistent("album.scales");
  }
  return album;
}

}  // namespace bearings
