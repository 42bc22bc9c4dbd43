#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/features/method.h"

namespace bearings {

class Map;
class Sections;
struct Revision;
struct TrainOptions;

/// A choice that one method offers in training. The command line shows it as --NAME.
struct MethodSetting {
  std::string name;
  std::string help;
};

/// All that the rest of the program knows about a method.
struct MethodEntry {
  std::string name;
  std::string help;
  std::vector<MethodSetting> settings;

  /// Adds the method's sections to those of the map. `images` has one image for each view, with about
  /// 20,000 pixels, showing the whole picture of the survey's camera.
  absl::Status (*train)(const Map& map, std::span<const GreyImage> images, const TrainOptions& options,
                        Sections& sections);

  /// Refuses sections that are inconsistent. The map and the sections outlive the method.
  absl::StatusOr<std::unique_ptr<Method>> (*open)(const Map& map, const Sections& sections);

  /// Takes the place of `train` for a map that is a revision of an earlier model's. Without it, the method
  /// trains afresh.
  absl::Status (*revise)(const Map& map, std::span<const GreyImage> images, const Revision& revision,
                         const TrainOptions& options, Sections& sections) = nullptr;
};

/// Every method, the default first.
std::span<const MethodEntry> Methods();

absl::StatusOr<const MethodEntry*> FindMethod(const std::string& name);

}  // namespace bearings
