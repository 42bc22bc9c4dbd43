#pragma once

#include <filesystem>
#include <vector>

#include "server/backend.h"
#include "server/http/http_server.h"

namespace bearings::server {

/// The live page at /, and the JSON under /fleet/ that it polls. A model is drawn over the occupancy map
/// NAME.yaml, if `models_folder` has one.
std::vector<Route> FleetRoutes(const Backend& backend, const std::filesystem::path& models_folder);

}  // namespace bearings::server
