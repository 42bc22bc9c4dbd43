#pragma once

#include <vector>

#include "server/backend.h"
#include "server/http/http_server.h"

namespace bearings::server {

/// The live page at /, and the JSON under /fleet/ that it polls.
std::vector<Route> FleetRoutes(const Backend& backend);

}  // namespace bearings::server
