#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/file_stamp.h"
#include "server/models/registry.h"

namespace bearings {
class Sections;
}

namespace bearings::server {

/// Keeps a registry in step with a folder of NAME.model, NAME.candidate and NAME.previous files. Every
/// change goes through the files, which is how it lasts and how it reaches other replicas. Any thread
/// may call it, but calls wait for the disk and for each other.
class ModelFolder {
 public:
  ModelFolder(std::filesystem::path folder, size_t max_bytes, ModelRegistry& registry);

  /// Loads and warms the files that have changed. A bad one is logged, and the version that it would
  /// replace keeps serving. Fails only if the folder cannot be listed, and then changes nothing.
  absl::Status Scan();

  absl::StatusOr<std::shared_ptr<const Model>> Push(const std::string& name, std::string bytes,
                                                    bool candidate);
  /// Makes the candidate or the previous version current.
  absl::Status Activate(const std::string& name, const std::string& version);
  absl::Status Remove(const std::string& name, bool candidate_only);

 private:
  struct File {
    FileStamp stamp{};
    std::shared_ptr<const Model> model;  ///< The last good one that the file held.
    std::string refusal;
  };

  absl::Status ScanLocked();
  File Load(const std::filesystem::path& path, const FileStamp& stamp, const File& before);
  absl::StatusOr<std::shared_ptr<const Model>> Open(Sections sections) const;
  absl::Status MakeCurrent(const std::string& name, const Model& model);
  absl::Status Delete(const std::string& file_name) const;
  ModelList Group(const std::map<std::string, File>& files_before) const;

  const std::filesystem::path folder_;
  const size_t max_bytes_;
  ModelRegistry& registry_;
  std::mutex mutex_;
  std::map<std::string, File> files_;  ///< By file name.
};

}  // namespace bearings::server
