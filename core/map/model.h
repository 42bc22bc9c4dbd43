#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/features/method.h"
#include "core/map/map.h"
#include "core/map/sections.h"

namespace bearings {

/// A map and the method trained on it. It holds its own bytes, so its file may change or go. Any thread
/// may call it.
class Model {
 public:
  /// Refuses a file that is truncated, corrupt, inconsistent or from a newer release, with the cause.
  static absl::StatusOr<std::shared_ptr<const Model>> Load(const std::filesystem::path& path);
  static absl::StatusOr<std::shared_ptr<const Model>> Open(Sections sections);

  const Map& map() const { return map_; }
  const Method& method() const { return *method_; }
  const std::string& method_name() const { return method_name_; }
  /// A hash of the contents, as 16 hexadecimal digits.
  const std::string& version() const { return version_; }
  const Sections& sections() const { return sections_; }
  const Camera& survey_camera() const { return map_.info().surveys.front().camera; }
  /// The same, for a robot that says that its camera is "as in the survey". That is refused once the first
  /// survey has given way to one with another camera, since it could mean either.
  absl::StatusOr<Camera> CameraAsInSurvey() const;

  /// The observer for one camera and decoded size. The last few are kept, so a fleet shares them.
  absl::StatusOr<std::shared_ptr<const Observer>> ObserverFor(const Camera& camera, Size size) const;

 private:
  struct KeptObserver {
    Camera camera;
    Size size;
    std::shared_ptr<const Observer> observer;
  };

  Model(Sections sections, Map map) : sections_(std::move(sections)), map_(std::move(map)) {}

  Sections sections_;
  Map map_;
  std::unique_ptr<Method> method_;
  std::string method_name_, version_;
  mutable std::mutex mutex_;
  mutable std::vector<KeptObserver> observers_;
};

}  // namespace bearings
