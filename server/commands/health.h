#pragma once

#include <absl/status/status.h>

#include <string>

namespace bearings::server {

/// Asks the HTTP port at HOST:PORT whether its server is ready. It is the image's health check.
absl::Status RunHealth(const std::string& http);

}  // namespace bearings::server
