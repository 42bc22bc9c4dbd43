#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "client/sim/sheet.h"

namespace bearings::sim {

/// The nearest grey level. Unlike std::lround, it vectorises.
inline uint8_t ToGrey(float level) { return static_cast<uint8_t>(std::clamp(level + 0.5f, 0.f, 255.f)); }

/// A painted surface that can be seen from any distance without aliasing.
///
/// It keeps copies halved along each axis separately (a ripmap, 4 bytes a texel in all), so a rack that is
/// seen at a grazing angle is blurred along the aisle only.
class Texture {
 public:
  explicit Texture(const Sheet& sheet);

  /// The shade, 0..255, at (x, y) metres, averaged over a footprint whose sides are given squared.
  float Sample(float x, float y, float width_squared, float height_squared) const {
    const Level& level = levels_[Halvings(height_squared) * kLevels + Halvings(width_squared)];
    const float column = std::min(std::max(x * level.columns_per_m - 0.5f, 0.f), level.last_column);
    const float row = std::min(std::max(y * level.rows_per_m - 0.5f, 0.f), level.last_row);
    const int left = column, bottom = row;
    const uint8_t* below = &texels_[level.start + bottom * level.columns + left];
    const uint8_t* above = below + level.columns;
    const float lower = below[0] + (below[1] - below[0]) * (column - left);
    const float upper = above[0] + (above[1] - above[0]) * (column - left);
    return lower + (upper - lower) * (row - bottom);
  }

 private:
  static constexpr int kLevels = 8;

  struct Level {
    size_t start;
    int columns;
    float columns_per_m, rows_per_m, last_column, last_row;
  };

  /// log2 of a footprint's side in texels, rounded: half the exponent of twice its square.
  int Halvings(float side_squared) const {
    const int exponent = (std::bit_cast<int32_t>(side_squared * twice_texels_per_m2_) >> 23) - 127;
    return std::clamp(exponent >> 1, 0, kLevels - 1);
  }

  float twice_texels_per_m2_;
  std::array<Level, kLevels * kLevels> levels_{};
  std::vector<uint8_t> texels_;
};

}  // namespace bearings::sim
