#pragma once

#include <vector>

#include "client/sim/random.h"

namespace bearings::sim {

/// A rectangle on a surface or on the floor, in metres.
struct Area {
  double x = 0, y = 0, width = 0, height = 0;

  /// A part of this one, chosen at random, with these shares of its sides.
  Area RandomPart(Random& random, double least_share, double most_share) const;
};

/// A surface while it is being painted. Shades run from 0 (black) to 1 (white); y runs upwards.
class Sheet {
 public:
  Sheet(double width_m, double height_m, double texels_per_m, float shade);

  /// Sheets of one width and resolution, each above the one before.
  static Sheet Stack(const std::vector<Sheet>& sheets);

  void Fill(const Area& area, float shade);
  void FillEllipse(const Area& area, float shade);
  /// A line of made-up letters, as tall as the area.
  void Letters(const Area& area, float shade, Random& random);
  /// Adds smooth blotches of about `size_m`.
  void Mottle(double size_m, float depth, Random& random);

  Area area() const { return {0, 0, columns_ / texels_per_m_, rows_ / texels_per_m_}; }
  int columns() const { return columns_; }
  int rows() const { return rows_; }
  double texels_per_m() const { return texels_per_m_; }
  const std::vector<float>& shades() const { return shades_; }

 private:
  int Index(double metres, int limit) const;

  int columns_, rows_;
  double texels_per_m_;
  std::vector<float> shades_;
};

}  // namespace bearings::sim
