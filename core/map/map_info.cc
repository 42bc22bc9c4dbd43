#include "core/map/map_info.h"

#include <nlohmann/json.hpp>

#include "core/image/decode.h"
#include "core/map/sections.h"

namespace bearings {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(CalibratedLens::Distortion,
                             {{CalibratedLens::Distortion::kPlumbBob, "plumb_bob"},
                              {CalibratedLens::Distortion::kRationalPolynomial, "rational_polynomial"},
                              {CalibratedLens::Distortion::kEquidistant, "equidistant"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mount, x, y, z, roll, pitch, yaw)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FieldOfViewLens, horizontal_rad)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CalibratedLens, size, fx, fy, cx, cy, distortion, coefficients)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RingLens, size, cx, cy, inner_radius, outer_radius, inner_elevation_rad,
                                   outer_elevation_rad, ahead_rad, mirrored)

// nlohmann finds these two by their names.
static void to_json(json& out, const Camera& camera) {
  out = json::object();
  if (const auto* lens = std::get_if<FieldOfViewLens>(&camera.lens)) out["field_of_view"] = *lens;
  if (const auto* lens = std::get_if<CalibratedLens>(&camera.lens)) out["calibrated"] = *lens;
  if (const auto* lens = std::get_if<RingLens>(&camera.lens)) out["ring"] = *lens;
  if (std::holds_alternative<PanoramaLens>(camera.lens)) out["panorama"] = true;
  if (camera.mount) out["mount"] = *camera.mount;
}

static void from_json(const json& in, Camera& camera) {
  if (in.contains("field_of_view")) camera.lens = in["field_of_view"].get<FieldOfViewLens>();
  if (in.contains("calibrated")) camera.lens = in["calibrated"].get<CalibratedLens>();
  if (in.contains("ring")) camera.lens = in["ring"].get<RingLens>();
  if (in.contains("panorama")) camera.lens = PanoramaLens{};
  if (in.contains("mount")) camera.mount = in["mount"].get<Mount>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyInfo, name, camera, image_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MapInfo, id, tolerance, metric, headings_known, surveys)

std::string MapInfoToJson(const MapInfo& info) {
  return json(info).dump(-1, ' ', false, json::error_handler_t::replace);
}

absl::StatusOr<MapInfo> MapInfoFromJson(std::string_view text) {
  MapInfo info;
  try {
    info = json::parse(text).get<MapInfo>();
  } catch (const json::exception&) {
    return Sections::Inconsistent("map.info");
  }
  bool possible = !info.id.empty() && !info.surveys.empty() && info.tolerance >= kMinTolerance &&
                  info.tolerance <= kMaxTolerance;
  for (const auto& [name, camera, size] : info.surveys) {
    possible = possible && Validate(camera).ok() && std::min(size.width, size.height) >= kMinImageSide &&
               int64_t{size.width} * size.height <= kMaxImagePixels;
  }
  if (!possible) return Sections::Inconsistent("map.info");
  return info;
}

}  // namespace bearings
