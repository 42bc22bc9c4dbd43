#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace bearings {
class Model;
}

namespace bearings::server {

/// Which version of which model a robot wants. See ModelChoice in the API.
struct ModelChoice {
  std::string name, version, map_id;
  bool candidate = false;
};

/// What is served under one name. Any of the three may be null.
struct ModelVersions {
  std::shared_ptr<const Model> current, candidate, previous;
  std::vector<std::string> refusals;  ///< Why files under this name are not being served.

  bool operator==(const ModelVersions&) const = default;
};

using ModelList = std::map<std::string, ModelVersions>;

/// The models being served. Versions are immutable and held by handles, so a session keeps a whole one
/// whatever happens here. Any thread may call it, and none of its calls touches the disk.
class ModelRegistry {
 public:
  absl::StatusOr<std::shared_ptr<const Model>> Find(const ModelChoice& choice) const;
  std::shared_ptr<const ModelList> List() const;
  void Publish(ModelList models);

  /// Rises with every change, so that a session can tell in one load that there has been none.
  uint64_t generation() const { return generation_.load(std::memory_order_acquire); }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const ModelList> models_ = std::make_shared<const ModelList>();
  std::atomic<uint64_t> generation_ = 1;
};

/// Whether `model` has the version and the map id that `choice` names, if it names any.
bool Satisfies(const Model& model, const ModelChoice& choice);

}  // namespace bearings::server
