#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/camera.h"
#include "core/formats/manifest.h"
#include "core/map/sections.h"

namespace bearings {

class Model;

/// How training reports as it goes. Calls come from any thread, one at a time.
struct TrainListener {
  std::function<void(std::string_view stage, int done, int total)> progress = [](auto, int, int) {};
  /// Something that the user should know, such as a view that was left out.
  std::function<void(const std::string& note)> note = [](const auto&) {};
};

struct TrainOptions {
  std::string method = "fast";
  /// The method's own settings, by the names that Methods() lists. Any other name is an error.
  std::map<std::string, std::string> settings;
  Camera camera;
  double tolerance = 0.5;
  uint64_t seed = 0;
  bool thin = true;  ///< Whether a log is thinned. Other surveys never are.
  /// Keeps this model's map id, after checking that the survey agrees with it.
  std::shared_ptr<const Model> same_frame_as;
  TrainListener listener;
};

/// A model keeps its method's name and settings, so that it can be revised.
void StoreMethod(const TrainOptions& options, Sections& sections);
absl::Status RecallMethod(const Sections& sections, TrainOptions& options);

/// Trains on every core. The same survey and options give the same bytes.
absl::StatusOr<Sections> Train(const Manifest& manifest, const TrainOptions& options);

}  // namespace bearings
