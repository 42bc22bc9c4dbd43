#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <string_view>
#include <vector>

#include "core/formats/pose.h"

namespace bearings {

/// A part of the floor.
class Region {
 public:
  /// "x1,y1,x2,y2" is the rectangle with those opposite corners. Three or more corners are a polygon's.
  static absl::StatusOr<Region> Parse(std::string_view text);

  /// Its edges are part of it.
  bool Holds(const Pose2& position) const;

 private:
  std::vector<Pose2> corners_;
};

bool AnyHolds(std::span<const Region> regions, const Pose2& position);

}  // namespace bearings
