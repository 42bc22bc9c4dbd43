#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "core/map/map.h"

namespace bearings {

/// The JSON text in a model's `map.info` section.
std::string MapInfoToJson(const MapInfo& info);

/// Refuses text that is malformed, and values that no survey has.
absl::StatusOr<MapInfo> MapInfoFromJson(std::string_view text);

}  // namespace bearings
