#include "core/map/region.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "core/formats/status.h"
#include "core/map/map.h"

namespace bearings {

absl::StatusOr<Region> Region::Parse(std::string_view text) {
  std::vector<double> numbers;
  bool readable = true;
  for (const absl::string_view part :
       absl::StrSplit(std::string(text), absl::ByAnyChar(", "), absl::SkipEmpty()))
    readable = absl::SimpleAtod(part, &numbers.emplace_back()) &&
               std::abs(numbers.back()) <= kMaxCoordinate && readable;
  if (!readable || numbers.size() < 4 || numbers.size() % 2 != 0) {
    return Invalid(
        "\"%s\" is not a region: give two opposite corners as x1,y1,x2,y2, or each corner of a polygon",
        std::string(text));
  }
  Region region;
  for (size_t i = 0; i < numbers.size(); i += 2) region.corners_.push_back({numbers[i], numbers[i + 1]});
  if (region.corners_.size() == 2) {
    const Pose2 a = region.corners_[0], b = region.corners_[1];
    region.corners_ = {a, {b.x, a.y}, b, {a.x, b.y}};
  }
  return region;
}

bool Region::Holds(const Pose2& position) const {
  bool inside = false;  // Whether a ray to the east has crossed an odd number of edges.
  const Pose2* from = &corners_.back();
  for (const Pose2& to : corners_) {
    const double ax = from->x - position.x, ay = from->y - position.y;
    const double bx = to.x - position.x, by = to.y - position.y;
    const double cross = ax * by - ay * bx;
    if (cross == 0 && ax * bx + ay * by <= 0) return true;
    if ((ay > 0) != (by > 0) && (cross > 0) == (by > ay)) inside = !inside;
    from = &to;
  }
  return inside;
}

bool AnyHolds(std::span<const Region> regions, const Pose2& position) {
  return std::ranges::any_of(regions, [&](const Region& region) { return region.Holds(position); });
}

}  // namespace bearings
