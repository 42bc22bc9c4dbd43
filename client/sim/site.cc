#include "client/sim/site.h"

#include <algorithm>

namespace bearings::sim {

double Box::DistanceTo(double x, double y) const {
  const double dx = std::max({low[0] - x, x - high[0], 0.0}), dy = std::max({low[1] - y, y - high[1], 0.0});
  return std::sqrt(dx * dx + dy * dy);
}

void Box::Shift(double dx, double dy) {
  for (Vector3* corner : {&low, &high}) {
    (*corner)[0] += dx;
    (*corner)[1] += dy;
  }
}

bool Site::IsFree(double x, double y, double clearance) const {
  constexpr float kHeadroom = 1.9;
  return x > 0 && x < width && y > 0 && y < depth &&
         std::ranges::none_of(
             boxes,
             [&](const Box& box) { return box.low[2] < kHeadroom && box.DistanceTo(x, y) <= clearance; });
}

std::optional<Pose2> Site::RandomPose(Random& random, const std::optional<Area>& within) const {
  const Area area = within.value_or(Area{0, 0, width, depth});
  for (int attempt = 0; attempt < 10'000; ++attempt) {
    const Pose2 pose{area.x + random.Uniform(0, area.width), area.y + random.Uniform(0, area.height),
                     random.Uniform(-kPi, kPi)};
    if (IsFree(pose.x, pose.y, kClearance)) return pose;
  }
  return std::nullopt;
}

int Site::Move(const std::string& name, double dx, double dy) {
  int moved = 0;
  for (Box& box : boxes) {
    if (box.name != name) continue;
    box.Shift(dx, dy);
    ++moved;
  }
  return moved;
}

}  // namespace bearings::sim
