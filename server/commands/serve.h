#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>

#include "server/limits.h"
#include "server/sessions/redis_store.h"
#include "server/telemetry/log.h"

namespace bearings::server {

/// `bearings-server serve --help` explains each.
struct ServeOptions {
  std::filesystem::path models;
  std::string listen = "127.0.0.1:50051";
  std::string http;
  std::filesystem::path credentials;
  bool insecure = false;
  RedisOptions redis;
  std::filesystem::path record;
  size_t record_bytes = size_t{2} << 30;
  Limits limits;
  LogOptions log;
  int threads = 0;  ///< 0 means one for each core that the process may use.
  double drain_notice_s = 0;
  double drain_s = 5;
};

/// Serves until SIGTERM or SIGINT.
absl::Status RunServe(const ServeOptions& options);

}  // namespace bearings::server
