#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/formats/manifest.h"

namespace bearings {

/// A recorded full turn on one spot, played as a robot that follows advice would see it. It borrows its rows.
class Episode {
 public:
  /// The manifest's episodes, in order of appearance. Refuses a row without an episode or odometry.
  static absl::StatusOr<std::vector<Episode>> Split(const Manifest& manifest);

  const ManifestRow& first() const { return *first_; }

  /// Takes the row, other than the first, whose odometry heading is nearest; null when none is left.
  const ManifestRow* TakeNearest(double odom_yaw);

 private:
  explicit Episode(const ManifestRow& first) : first_(&first) {}

  const ManifestRow* first_;
  std::vector<const ManifestRow*> unsent_;
};

}  // namespace bearings
