#pragma once

#include <vector>

#include "server/backend.h"
#include "server/http/http_server.h"

namespace bearings::server {

/// /livez, /readyz and /metrics.
std::vector<Route> MonitoringRoutes(const Backend& backend);

}  // namespace bearings::server
