#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bearings::server {

struct StoredSession {
  std::string key;
  uint64_t epoch = 0;  ///< Rises each time a replica claims the session, which shuts out the last owner.
  std::string state;
};

/// Where replicas leave sessions for each other. Calls may block, and any thread may make them.
class SessionStore {
 public:
  virtual ~SessionStore() = default;

  /// Writes each session to last `seconds`, or erases it if its state is empty, unless it has been
  /// claimed since its epoch. Says for each whether it is still ours. With none, it tests the link.
  virtual absl::StatusOr<std::vector<bool>> Save(std::span<const StoredSession> sessions, double seconds) = 0;

  /// Reads a session and leaves it with its owner. Nothing if there is no such session.
  virtual absl::StatusOr<std::optional<StoredSession>> Peek(const std::string& key) = 0;

  /// Takes a session over, and returns it with its new epoch. Nothing if there is no such session.
  virtual absl::StatusOr<std::optional<StoredSession>> Claim(const std::string& key) = 0;
};

}  // namespace bearings::server
