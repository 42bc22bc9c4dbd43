#include "client/sim/scene.h"

#include <algorithm>
#include <numeric>

namespace bearings::sim {
namespace {

constexpr int kSectors = 256;
constexpr float kPlainShade = 110;
constexpr float kTiny = 1e-12;
/// Light from above and from one side, so that the faces of a corner differ.
constexpr float kLightOnAxis[3] = {0.85, 1, 0.95};

/// Rises with the direction's angle, without the cost of an arctangent.
int Sector(float x, float y) {
  const float slope = y / (std::abs(x) + std::abs(y) + kTiny);
  return static_cast<int>((x >= 0 ? 1 + slope : 3 - slope) * (kSectors / 4.f)) & (kSectors - 1);
}

}  // namespace

Scene::Scene(const Site& site, std::span<const Box> visitors, const Vector3& eye)
    : site_(site), eye_(eye), sector_starts_(kSectors + 1) {
  obstacles_.reserve(site.boxes.size() + visitors.size());
  for (const Box& box : site.boxes) Add(box);
  for (const Box& box : visitors) Add(box);
  std::ranges::stable_sort(obstacles_, {}, &Obstacle::distance);

  for (const Obstacle& obstacle : obstacles_) {
    for (int i = 0; i < obstacle.sectors; ++i) ++sector_starts_[(obstacle.first_sector + i) % kSectors];
  }
  std::partial_sum(sector_starts_.begin(), sector_starts_.end(), sector_starts_.begin());
  by_sector_.resize(sector_starts_.back());
  for (int index = std::ssize(obstacles_) - 1; index >= 0; --index) {
    for (int i = 0; i < obstacles_[index].sectors; ++i) {
      by_sector_[--sector_starts_[(obstacles_[index].first_sector + i) % kSectors]] = index;
    }
  }
}

void Scene::Add(const Box& box) {
  Obstacle obstacle{
      .distance = static_cast<float>(box.DistanceTo(eye_[0], eye_[1])), .sectors = kSectors, .box = &box};
  for (int axis = 0; axis < 3; ++axis) {
    obstacle.low[axis] = box.low[axis] - eye_[axis];
    obstacle.high[axis] = box.high[axis] - eye_[axis];
  }
  if (obstacle.distance > 0.1f) {
    // The box spans less than half a turn, and its nearest point lies within that span.
    const int nearest = Sector(std::clamp(0.f, obstacle.low[0], obstacle.high[0]),
                               std::clamp(0.f, obstacle.low[1], obstacle.high[1]));
    int least = 0, most = 0;
    for (const float x : {obstacle.low[0], obstacle.high[0]}) {
      for (const float y : {obstacle.low[1], obstacle.high[1]}) {
        const int offset = (Sector(x, y) - nearest + kSectors * 3 / 2) % kSectors - kSectors / 2;
        least = std::min(least, offset);
        most = std::max(most, offset);
      }
    }
    obstacle.first_sector = (nearest + least + kSectors) % kSectors;
    obstacle.sectors = most - least + 1;
  }
  obstacles_.push_back(obstacle);
}

Hit Scene::Cast(const Vector3& ray, float spread_squared) const {
  Vector3 inverse;
  for (int axis = 0; axis < 3; ++axis) inverse[axis] = 1 / (ray[axis] + std::copysign(kTiny, ray[axis]));
  const bool upwards = inverse[2] > 0;
  float distance = std::abs(((upwards ? static_cast<float>(site_.height) : 0) - eye_[2]) * inverse[2]);
  int normal = 2, struck = -1;

  const int sector = Sector(ray[0], ray[1]);
  for (int i = sector_starts_[sector]; i < sector_starts_[sector + 1]; ++i) {
    const Obstacle& obstacle = obstacles_[by_sector_[i]];
    if (obstacle.distance > distance) break;
    Vector3 enters;
    float leaves = distance;
    for (int axis = 0; axis < 3; ++axis) {
      const float a = obstacle.low[axis] * inverse[axis], b = obstacle.high[axis] * inverse[axis];
      enters[axis] = std::min(a, b);
      leaves = std::min(leaves, std::max(a, b));
    }
    const float enter = std::max(std::max(enters[0], enters[1]), enters[2]);
    if (enter < leaves && enter > 0) {
      distance = enter;
      normal = enter == enters[0] ? 0 : enter == enters[1] ? 1 : 2;
      struck = by_sector_[i];
    }
  }

  const int across = normal == 0 ? 1 : 0, up = normal == 2 ? 1 : 2;
  const Texture* texture = upwards ? site_.ceiling.get() : site_.floor.get();
  float x = distance * ray[across], y = distance * ray[up];
  if (struck < 0) {
    x += eye_[0];
    y += eye_[1];
  } else {
    const Obstacle& obstacle = obstacles_[struck];
    texture = obstacle.box->faces[normal == 2 ? 4 : 2 * normal + (ray[normal] < 0)].get();
    x -= obstacle.low[across];
    y -= obstacle.low[up];
  }
  // The cone's footprint grows along each axis of the surface as the ray leans that way.
  const float width_squared = distance * distance * spread_squared;
  const float lean_across = ray[across] * inverse[normal], lean_up = ray[up] * inverse[normal];
  const float shade = texture ? texture->Sample(x, y, width_squared * (1 + lean_across * lean_across),
                                                width_squared * (1 + lean_up * lean_up))
                              : kPlainShade;
  return {shade * kLightOnAxis[normal], distance, 3 * (struck + 1) + normal};
}

}  // namespace bearings::sim
