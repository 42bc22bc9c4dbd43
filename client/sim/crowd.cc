#include "client/sim/crowd.h"

#include "client/sim/artwork.h"
#include "client/sim/layouts.h"

namespace bearings::sim {
namespace {

constexpr double kSquare = 3;
constexpr int kSquaresInSight = 3;
constexpr int kOutfits = 8;
constexpr double kPersonalSpace = 0.7;

}  // namespace

Crowd::Crowd(double density, uint64_t seed) : density_(density), seed_(seed) {
  Random random{seed};
  for (int outfit = 0; density > 0 && outfit < kOutfits; ++outfit) {
    const float shoulders = random.Uniform(1.35, 1.6);
    bodies_.push_back(MakeBox("person", {-0.2, -0.22, 0}, {0.2, 0.22, shoulders}, PaintClothes, random));
    heads_.push_back(
        MakeBox("person", {-0.1, -0.1, shoulders}, {0.1, 0.1, shoulders + 0.25f}, PaintCrate, random));
  }
}

std::vector<Box> Crowd::Around(const Site& site, const Shot& shot) const {
  std::vector<Box> boxes;
  const int here_x = shot.map_from_robot.x / kSquare, here_y = shot.map_from_robot.y / kSquare;
  for (int row = here_y - kSquaresInSight; row <= here_y + kSquaresInSight; ++row) {
    for (int column = here_x - kSquaresInSight; column <= here_x + kSquaresInSight; ++column) {
      Random random{seed_, static_cast<uint64_t>(row), static_cast<uint64_t>(column)};
      if (!random.Chance(density_)) continue;
      const Pose2 middle{(column + random.Uniform()) * kSquare, (row + random.Uniform()) * kSquare,
                         random.Uniform(-kPi, kPi)};
      const double rad_per_s = random.Uniform(0.3, 0.9);
      const Pose2 person =
          middle * Pose2{kSquare / 2 * std::sin(rad_per_s * shot.time_s + random.Uniform(0, 2 * kPi))};
      if (Distance(person, shot.map_from_robot) < kPersonalSpace || !site.IsFree(person.x, person.y, 0.2))
        continue;
      const int outfit = random.Bits() % kOutfits;
      for (const Box* part : {&bodies_[outfit], &heads_[outfit]})
        boxes.emplace_back(*part).Shift(person.x, person.y);
    }
  }
  return boxes;
}

}  // namespace bearings::sim
