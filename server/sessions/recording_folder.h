#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

#include "server/background.h"
#include "server/sessions/recorder.h"

namespace bearings::server {

class Metrics;
class Session;

/// Writes recordings on a thread of its own, and deletes the oldest to stay within a size. Any thread
/// may call it.
class RecordingFolder {
 public:
  RecordingFolder(std::filesystem::path folder, size_t max_bytes, Metrics& metrics);

  /// Starts to save the session's last minute, and returns the file's name. `reason` becomes part of it.
  absl::StatusOr<std::string> Save(Session& session, const char* reason);

 private:
  void Write(const std::string& name, const std::string& robot_id, const RecordedBytes& contents);
  void DeleteOldest(const std::string& newest) const;

  const std::filesystem::path folder_;
  const size_t max_bytes_;
  Metrics& metrics_;
  TaskQueue writer_;
};

}  // namespace bearings::server
