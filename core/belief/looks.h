#pragma once

#include <array>

namespace bearings {

/// Which ways the robot has looked from where it stands, so that a second look at the same thing is not
/// taken for new evidence. Headings are in any frame that is fixed to the ground.
///
/// A look covers headings by a triangle, highest at its centre. Novelty is the share of that triangle
/// that stands above all earlier ones. Earlier looks fade as the robot moves away.
class Looks {
 public:
  /// From 0 (it has looked exactly this way from here) to 1 (it has seen none of this).
  double Novelty(double heading_rad, double field_of_view_rad) const;

  void Add(double heading_rad, double field_of_view_rad);

  /// Forgets `share` of every look; 1 or more forgets all.
  void Fade(double share);

  bool IsValid() const;

 private:
  static constexpr int kBins = 72;

  static float Cover(int bin, double heading_rad, double field_of_view_rad);

  std::array<float, kBins> seen_{};
};

}  // namespace bearings
