#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace bearings::server {

/// What another stream, or another replica, needs to go on with a session. The robot sends the rest again.
struct SavedSession {
  std::string map_id;
  std::string belief;  ///< From Localizer::Save.

  /// In the container of model files, which gives it a format version and a checksum.
  std::string Serialize() const;
  static absl::StatusOr<SavedSession> Parse(std::string bytes);
};

}  // namespace bearings::server
