#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/sim/texture.h"
#include "client/sim/tour.h"

namespace bearings::sim {

using Vector3 = std::array<float, 3>;

/// A wall, a rack, a crate or a person: a block along the map's axes. Its textures move with it.
struct Box {
  std::string name;
  Vector3 low{}, high{};
  /// The faces that look towards -x, +x, -y and +y, then the top and bottom. A missing one is plain.
  std::array<std::shared_ptr<const Texture>, 5> faces;

  /// The distance on the floor from a position to the box; 0 inside or under it.
  double DistanceTo(double x, double y) const;
  void Shift(double dx, double dy);
};

/// A building that covers (0, 0) to (width, depth). Copies are cheap, since they share their textures.
struct Site {
  double width = 0, depth = 0, height = 0;
  std::shared_ptr<const Texture> floor, ceiling;
  std::vector<Box> boxes;
  Tour tour;

  /// Whether a robot can stand here with `clearance` metres all round.
  bool IsFree(double x, double y, double clearance) const;

  /// A free position with any heading, anywhere or in one area; nothing if it finds none.
  std::optional<Pose2> RandomPose(Random& random, const std::optional<Area>& within = {}) const;

  /// Shifts the boxes of this name, and returns how many there were.
  int Move(const std::string& name, double dx, double dy);
};

/// The room that a robot needs around its centre.
inline constexpr double kClearance = 0.5;

}  // namespace bearings::sim
