#include "client/sim/sheet.h"

#include <algorithm>

namespace bearings::sim {

Area Area::RandomPart(Random& random, double least_share, double most_share) const {
  const double part_width = width * random.Uniform(least_share, most_share);
  const double part_height = height * random.Uniform(least_share, most_share);
  return {x + random.Uniform(0, width - part_width), y + random.Uniform(0, height - part_height), part_width,
          part_height};
}

Sheet::Sheet(double width_m, double height_m, double texels_per_m, float shade)
    : columns_(std::max<int>(1, std::ceil(width_m * texels_per_m))),
      rows_(std::max<int>(1, std::ceil(height_m * texels_per_m))),
      texels_per_m_(texels_per_m),
      shades_(static_cast<size_t>(columns_) * rows_, shade) {}

Sheet Sheet::Stack(const std::vector<Sheet>& sheets) {
  Sheet stack = sheets.front();
  for (size_t i = 1; i < sheets.size(); ++i) {
    stack.shades_.insert(stack.shades_.end(), sheets[i].shades_.begin(), sheets[i].shades_.end());
    stack.rows_ += sheets[i].rows_;
  }
  return stack;
}

int Sheet::Index(double metres, int limit) const {
  return std::clamp<double>(metres * texels_per_m_ + 0.5, 0, limit);
}

void Sheet::Fill(const Area& area, float shade) {
  const int left = Index(area.x, columns_), right = Index(area.x + area.width, columns_);
  for (int row = Index(area.y, rows_); row < Index(area.y + area.height, rows_); ++row) {
    std::fill_n(shades_.begin() + row * columns_ + left, right - left, shade);
  }
}

void Sheet::FillEllipse(const Area& area, float shade) {
  const double step = 1 / texels_per_m_;
  for (int row = 0; (row + 0.5) * step < area.height; ++row) {
    const double off_centre = 2 * (row + 0.5) * step / area.height - 1;
    const double chord = area.width * std::sqrt(1 - off_centre * off_centre);
    Fill({area.x + (area.width - chord) / 2, area.y + row * step, chord, step}, shade);
  }
}

void Sheet::Letters(const Area& area, float shade, Random& random) {
  const double dot = area.height / 5;  // A letter is 3 by 5 dots.
  for (int letter = 0; (4 * letter + 3) * dot <= area.width; ++letter) {
    for (int i = 0; i < 15; ++i) {
      const int column = 4 * letter + i % 3, row = i / 3;
      if (random.Chance(0.6)) Fill({area.x + column * dot, area.y + row * dot, dot, dot}, shade);
    }
  }
}

void Sheet::Mottle(double size_m, float depth, Random& random) {
  const int cell = std::max<int>(1, size_m * texels_per_m_);
  std::vector<float> weights(cell), below(columns_ + cell), above(columns_ + cell);
  for (int i = 0; i < cell; ++i) weights[i] = (1 - std::cos(kPi * i / cell)) / 2;
  const auto draw_line = [&](std::vector<float>& line) {
    float left = random.Uniform(-depth, depth);
    for (int start = 0; start < columns_; start += cell) {
      const float right = random.Uniform(-depth, depth);
      for (int i = 0; i < cell; ++i) line[start + i] = left + (right - left) * weights[i];
      left = right;
    }
  };
  draw_line(above);
  for (int row = 0; row < rows_; ++row) {
    if (row % cell == 0) {
      below.swap(above);
      draw_line(above);
    }
    const float weight = weights[row % cell];
    float* shades = &shades_[row * columns_];
    for (int i = 0; i < columns_; ++i) shades[i] += below[i] + (above[i] - below[i]) * weight;
  }
}

}  // namespace bearings::sim
