#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>

#include "server/sessions/session_store.h"

namespace bearings::server {

struct RedisOptions {
  std::string url;  ///< redis://[USER@]HOST[:PORT][/DATABASE]
  /// Read at each connection, so that the password can change. Without it, BEARINGS_REDIS_PASSWORD.
  std::filesystem::path password_file;
};

/// A store in Redis or Valkey. It connects when it is used, so the server may start first.
absl::StatusOr<std::unique_ptr<SessionStore>> MakeRedisStore(const RedisOptions& options);

}  // namespace bearings::server
