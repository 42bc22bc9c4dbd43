#include "client/sim/setup.h"

#include "client/sim/rays.h"
#include "core/formats/status.h"

namespace bearings::sim {
namespace {

constexpr double kMaxAisleMetres = 10'000;  // About 1.5 GB of textures.

Size UsualSize(const Lens& lens) {
  if (const auto* calibrated = std::get_if<CalibratedLens>(&lens)) return calibrated->size;
  if (const auto* ring = std::get_if<RingLens>(&lens)) {
    return {static_cast<int>(2 * ring->cx + 1), static_cast<int>(2 * ring->cy + 1)};
  }
  return std::holds_alternative<PanoramaLens>(lens) ? Size{256, 64} : Size{160, 120};
}

}  // namespace

absl::StatusOr<Site> MakeSite(const Setup& setup) {
  RoomsOptions rooms = setup.rooms;
  WarehouseOptions warehouse = setup.warehouse;
  rooms.seed = warehouse.seed = setup.site_seed;
  if (const double metres = warehouse.aisles * warehouse.aisle_length; metres > kMaxAisleMetres) {
    return Invalid("the aisles add up to %g m, over the limit of %g m", metres, kMaxAisleMetres);
  }
  Site site = setup.layout == "rooms" ? MakeRooms(rooms) : MakeWarehouse(warehouse);
  for (const auto& [name, dx, dy] : setup.moves) {
    if (!(std::hypot(dx, dy) <= 2)) return Invalid("--move shifts a box by at most 2 m");
    if (site.Move(name, dx, dy) == 0)
      return Invalid("--move: the site has no '%s'. Try 'crate 0' or 'rack 1'.", name);
  }
  return site;
}

absl::StatusOr<Renderer> MakeRenderer(const Setup& setup, const Site& site,
                                      const std::filesystem::path& manifest) {
  ASSIGN_OR_RETURN(Camera camera, ResolveCamera(setup.camera, manifest));
  if (std::holds_alternative<UnknownLens>(camera.lens))
    camera.lens = FieldOfViewLens{Radians(kDefaultFieldOfViewDeg)};
  if (camera.mount && (camera.mount->z <= 0 || camera.mount->z >= site.height)) {
    return Invalid("the camera's height is %g m, but must lie between the floor and the ceiling at %g m",
                   camera.mount->z, site.height);
  }
  const Size size = setup.size == Size{} ? UsualSize(camera.lens) : setup.size;
  if (std::min(size.width, size.height) < 16 || std::max(size.width, size.height) > 4096) {
    return Invalid("the images would be %dx%d, but each side must be 16 to 4096 pixels", size.width,
                   size.height);
  }
  return Renderer(site, camera, size, setup.conditions);
}

}  // namespace bearings::sim
