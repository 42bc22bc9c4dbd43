#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "core/assessment/areas.h"
#include "server/pages/occupancy.h"

// The JSON that several pages have in common.

namespace bearings::server {

using Json = nlohmann::json;

/// With U+FFFD for bytes that are not UTF-8.
std::string Dump(const Json& json);

/// To three decimals, which keeps a page small.
double Rounded(double value);

/// [x, y, yaw].
Json PoseJson(const Pose2& pose);

std::string JpegUrl(std::string_view jpeg);

/// A view's name, place, pose and image.
Json ViewJson(const Map& map, int view);

/// The spots that a plan draws: at most 30,000, whatever the size of the map.
Grouping PlanSpots(const Map& map);

/// What assets/plan.js draws.
Json PlanJson(const Map& map, const Grouping& spots, const std::optional<OccupancyMap>& occupancy);

}  // namespace bearings::server
