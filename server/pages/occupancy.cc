#include "server/pages/occupancy.h"

#include <yaml-cpp/yaml.h>

#include <sstream>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "core/image/decode.h"

namespace bearings::server {
namespace {

constexpr size_t kMaxYamlBytes = 1 << 20;

absl::StatusOr<DecodedImage> DecodePgm(const std::string& bytes) {
  std::istringstream header(bytes);
  header.ignore(2);
  Size size;
  int brightest = 0;
  for (int* field : {&size.width, &size.height, &brightest}) {
    for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
    header >> *field;
  }
  if (bytes[1] != '5' || !header.ignore(1).good() || brightest != 255) {
    return Invalid("it is not a binary PGM of 8 bits, as map_saver writes. Save it as one, or as a PNG");
  }
  return Decode({std::string_view(bytes).substr(header.tellg()), "mono8", size});
}

absl::StatusOr<GreyImage> ReadImage(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxImageBytes));
  absl::StatusOr<DecodedImage> image = bytes.starts_with('P') ? DecodePgm(bytes) : Decode({bytes});
  RETURN_IF_ERROR(WithContext(image.status(), path.string()));
  return std::move(image->grey);
}

absl::StatusOr<OccupancyMap> Parse(const std::string& text, const std::filesystem::path& folder) try {
  const YAML::Node file = YAML::Load(text);
  for (const char* name : {"image", "resolution", "origin"}) {
    if (!file.IsMap() || !file[name])
      return Invalid("%s is missing; give the YAML file of a ROS occupancy map", name);
  }
  const auto origin = file["origin"].as<std::array<double, 3>>();
  OccupancyMap map{.resolution = file["resolution"].as<double>(),
                   .map_from_corner = {origin[0], origin[1], origin[2]}};
  if (!(map.resolution >= 1e-6 && map.resolution <= 1e6) || !map.map_from_corner.IsFinite()) {
    return Invalid("the resolution must be a positive length, and the origin finite");
  }
  ASSIGN_OR_RETURN(map.shades, ReadImage(folder / file["image"].as<std::string>()));

  const bool negate = file["negate"].as<int>(0) != 0 || file["negate"].as<bool>(false);
  // map_saver writes "unknown" as 205, which is just above this, and often a threshold that takes it as free.
  constexpr double kMostFree = 0.196;
  const double occupied = file["occupied_thresh"].as<double>(0.65),
               free = std::min(kMostFree, file["free_thresh"].as<double>(kMostFree));
  for (uint8_t& pixel : map.shades.pixels) {
    const double occupancy = (negate ? pixel : 255 - pixel) / 255.0;
    pixel = occupancy > occupied ? OccupancyMap::kOccupied
            : occupancy < free   ? OccupancyMap::kFree
                                 : OccupancyMap::kUnknown;
  }
  return map;
} catch (const YAML::Exception& error) {
  return Invalid("line %d: %s; give the YAML file of a ROS occupancy map", error.mark.line + 1, error.msg);
}

}  // namespace

absl::StatusOr<std::optional<OccupancyMap>> OccupancyMap::Read(const std::filesystem::path& yaml) {
  if (yaml.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(yaml, kMaxYamlBytes));
  absl::StatusOr<OccupancyMap> map = Parse(text, yaml.parent_path());
  RETURN_IF_ERROR(WithContext(map.status(), yaml.string()));
  return *std::move(map);
}

bool OccupancyMap::IsFree(const Pose2& position) const {
  const Pose2 local = map_from_corner.Inverse() * position;
  const double column = local.x / resolution, row = shades.size.height - local.y / resolution;
  return column >= 0 && column < shades.size.width && row >= 0 && row < shades.size.height &&
         shades.Row(static_cast<int>(row))[static_cast<int>(column)] == kFree;
}

}  // namespace bearings::server
