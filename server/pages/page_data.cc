#include "server/pages/page_data.h"

#include <absl/strings/escaping.h>

#include <nlohmann/json.hpp>

#include "core/image/decode.h"
#include "core/image/resize.h"
#include "core/map/map.h"

namespace bearings::server {
namespace {

Json OccupancyJson(const OccupancyMap& occupancy) {
  constexpr int kMostPixels = 4'000'000, kQuality = 85;
  const Size size = occupancy.shades.size;
  return {{"image", JpegUrl(EncodeJpeg(Resize(occupancy.shades, ShrinkToFit(size, kMostPixels)), kQuality))},
          {"corner", PoseJson(occupancy.map_from_corner)},
          {"width", size.width * occupancy.resolution},
          {"height", size.height * occupancy.resolution}};
}

}  // namespace

std::string Dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

double Rounded(double value) { return std::round(1000 * value) / 1000; }

Json PoseJson(const Pose2& pose) { return {Rounded(pose.x), Rounded(pose.y), Rounded(pose.yaw)}; }

std::string JpegUrl(std::string_view jpeg) {
  return "data:image/jpeg;base64," + absl::Base64Escape(std::string(jpeg));
}

Json ViewJson(const Map& map, int view) {
  return {{"name", map.SourceName(view)},
          {"place", map.places()[map.view(view).place].name},
          {"pose", PoseJson(map.view(view).pose)},
          {"image", JpegUrl(map.Thumbnail(view))}};
}

Grouping PlanSpots(const Map& map) { return GroupViews(map, /*most=*/30'000); }

Json PlanJson(const Map& map, const Grouping& spots, const std::optional<OccupancyMap>& occupancy) {
  Json positions = Json::array();
  for (const int view : spots.firsts) {
    positions.push_back({Rounded(map.view(view).pose.x), Rounded(map.view(view).pose.y)});
  }
  return {{"metric", map.info().metric},
          {"headings", map.info().headings_known},
          {"tolerance", map.info().tolerance},
          {"spots", std::move(positions)},
          {"spotRadius", spots.radius},
          {"occupancy", occupancy && map.info().metric ? OccupancyJson(*occupancy) : Json()}};
}

}  // namespace bearings::server
