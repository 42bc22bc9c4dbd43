#include "core/features/fast/geometry/degrade.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace bearings {
namespace {

/// A rectangle in shares of the image's width and height, with a slanted top and sides.
struct Shape {
  float left, top, width, height, slant;
  float grey;  ///< A gain for a shadow; a brightness for a person.

  bool Holds(float x, float y) const {
    const float across = x - left + slant * (y - top), down = y - top - slant * (x - left);
    return across >= 0 && across < width && down >= 0 && down < height;
  }
};

}  // namespace

GreyImage Degrade(const GreyImage& image, const GreyImage& clutter, double severity, uint64_t seed) {
  std::mt19937_64 engine(seed);
  const auto uniform = [&](float from, float to) {
    return from + (to - from) * static_cast<float>(engine() >> 40) / (1 << 24);
  };
  const auto how_many = [&](float most) { return static_cast<size_t>(uniform(0, 1 + most * severity)); };
  std::vector<Shape> shadows(how_many(14)), boxes(how_many(4)), people(how_many(2));
  for (Shape& s : shadows)
    s = {uniform(-0.3, 1),   uniform(-0.2, 1), uniform(0.05, 0.7),
         uniform(0.05, 0.5), uniform(-1, 1),   uniform(0.7, 1.3)};
  for (Shape& s : boxes)
    s = {uniform(-0.2, 0.9), uniform(0.1, 0.6), uniform(0.1, 0.5), uniform(0.2, 0.5), 0, 0};
  for (Shape& s : people)
    s = {uniform(-0.1, 1), uniform(-0.2, 0.3), uniform(0.05, 0.25), uniform(0.6, 1), 0, uniform(20, 160)};
  const float gain = 1 - uniform(0, 0.5) * severity, tilt_x = uniform(-1, 1) * severity,
              tilt_y = uniform(-1, 1) * severity;
  const float noise = 2 + 4 * severity;

  GreyImage result(image.size);
  for (int row = 0; row < image.size.height; ++row) {
    for (int column = 0; column < image.size.width; ++column) {
      const float x = static_cast<float>(column) / image.size.width,
                  y = static_cast<float>(row) / image.size.height;
      const auto here = [&](const Shape& shape) { return shape.Holds(x, y); };
      float grey = (std::ranges::any_of(boxes, here) ? clutter : image).Row(row)[column];
      for (const Shape& shadow : shadows) grey *= here(shadow) ? shadow.grey : 1;
      for (const Shape& person : people) grey = here(person) ? person.grey : grey;
      grey *= gain * (1 + tilt_x * (x - 0.5F)) * (1 + tilt_y * (y - 0.5F));
      result.Row(row)[column] =
          static_cast<uint8_t>(std::clamp(grey + uniform(-noise, noise) + 0.5F, 0.0F, 255.0F));
    }
  }
  return result;
}

}  // namespace bearings
