#include "client/sim/artwork.h"

#include <algorithm>

namespace bearings::sim {
namespace {

// A pixel of a 160-pixel, 70° camera covers a wall's texel at 1.8 m. Floors and ceilings are large, and are
// seen obliquely or from afar.
constexpr double kWallTexelsPerMetre = 64;
constexpr double kFloorTexelsPerMetre = 32;
constexpr double kShelfHeight = 0.8;

float Contrasting(float shade, Random& random) {
  return shade > 0.5 ? random.Uniform(0.05, shade - 0.3) : random.Uniform(shade + 0.3, 0.95);
}

/// Wear at every scale, so that no surface is flat from near or far.
void Weather(Sheet& sheet, float depth, Random& random) {
  for (const double size_m : {1.3, 0.3, 0.07}) sheet.Mottle(size_m, depth, random);
}

/// Paints `per_m2` things for each square metre, with sides from `least_m` to `most_m`.
template <typename Paint>
void Scatter(const Area& area, double per_m2, double least_m, double most_m, Random& random, Paint paint) {
  for (int count = std::ceil(area.width * area.height * per_m2); count > 0; --count) {
    const double width = random.Uniform(least_m, most_m), height = random.Uniform(least_m, most_m);
    paint(Area{area.x + random.Uniform(0, area.width) - width / 2,
               area.y + random.Uniform(0, area.height) - height / 2, width, height});
  }
}

void Poster(Sheet& sheet, const Area& area, Random& random) {
  const float paper = random.Uniform(0.1, 0.95);
  sheet.Fill(area, paper);
  for (int shapes = random.Uniform(2, 6); shapes > 0; --shapes) {
    const Area part = area.RandomPart(random, 0.15, 0.6);
    const float shade = random.Uniform(0.05, 0.95);
    random.Chance(0.5) ? sheet.Fill(part, shade) : sheet.FillEllipse(part, shade);
  }
  Area line = area.RandomPart(random, 0.8, 0.9);
  line.height = std::min(line.height, random.Uniform(0.08, 0.2));
  sheet.Letters(line, Contrasting(paper, random), random);
}

void Carton(Sheet& sheet, const Area& area, Random& random) {
  const float card = random.Uniform(0.35, 0.8);
  sheet.Fill(area, card);
  sheet.Fill({area.x + area.width / 2 - 0.02, area.y + area.height * 0.6, 0.04, area.height * 0.4},
             card - 0.12f);
  const Area label = area.RandomPart(random, 0.3, 0.6);
  if (random.Chance(0.5)) return Poster(sheet, label, random);
  sheet.Letters({area.x + 0.03, label.y, area.width - 0.06, label.height / 2}, Contrasting(card, random),
                random);
}

void Shelf(Sheet& sheet, const Area& area, Random random) {
  for (double x = area.x + random.Uniform(0, 0.2); x < area.x + area.width - 0.25;) {
    const double width = std::min(random.Uniform(0.25, 0.8), area.x + area.width - x);
    if (random.Chance(0.85))
      Carton(sheet, {x, area.y, width, area.height * random.Uniform(0.4, 0.95)}, random);
    x += width + random.Uniform(0.03, 0.15);
  }
}

}  // namespace

Sheet PaintWall(double width, double height, Random& random) {
  Sheet sheet(width, height, kWallTexelsPerMetre, random.Uniform(0.5, 0.75));
  Scatter(sheet.area(), 0.15, 0.7, 2, random,
          [&](const Area& panel) { sheet.Fill(panel, random.Uniform(0.3, 0.85)); });
  Scatter({0, 0.3, width, height - 0.6}, 0.9, 0.25, 0.9, random,
          [&](const Area& area) { Poster(sheet, area, random); });
  sheet.Fill({0, 0, width, 0.1}, 0.25);
  Weather(sheet, 0.035, random);
  return sheet;
}

Sheet PaintFloor(double width, double height, Random& random) {
  Sheet sheet(width, height, kFloorTexelsPerMetre, 0.42);
  Scatter(sheet.area(), 0.1, 0.4, 1.5, random,
          [&](const Area& mat) { sheet.Fill(mat, random.Uniform(0.3, 0.55)); });
  Scatter(sheet.area(), 0.6, 0.05, 0.3, random,
          [&](const Area& stain) { sheet.FillEllipse(stain, random.Uniform(0.25, 0.6)); });
  for (int x = 1; x < width; x += 2) sheet.Fill({static_cast<double>(x), 0, 0.04, height}, 0.3);
  Weather(sheet, 0.03, random);
  return sheet;
}

Sheet PaintCeiling(double width, double height, Random& random) {
  Sheet sheet(width, height, kFloorTexelsPerMetre, 0.6);
  Scatter(sheet.area(), 0.3, 0.6, 1.8, random,
          [&](const Area& tile) { sheet.Fill(tile, random.Uniform(0.4, 0.75)); });
  for (int x = 0; x < width; x += 3) sheet.Fill({static_cast<double>(x), 0, 0.15, height}, 0.3);
  Scatter(sheet.area(), 0.4, 0.2, 0.6, random, [&](const Area& vent) { Poster(sheet, vent, random); });
  Scatter(sheet.area(), 0.2, 0.25, 0.7, random, [&](const Area& lamp) { sheet.FillEllipse(lamp, 1); });
  Weather(sheet, 0.02, random);
  return sheet;
}

Sheet PaintCrate(double width, double height, Random& random) {
  Sheet sheet(width, height, kWallTexelsPerMetre, 0.2);
  Carton(sheet, {0.02, 0.02, width - 0.04, height - 0.04}, random);
  Weather(sheet, 0.04, random);
  return sheet;
}

Sheet PaintSign(double width, double height, Random& random) {
  Sheet sheet(width, height, kWallTexelsPerMetre, 0.9);
  sheet.Letters({0.1 * height, 0.15 * height, width - 0.2 * height, 0.7 * height}, 0.1, random);
  return sheet;
}

Sheet PaintClothes(double width, double height, Random& random) {
  Sheet sheet(width, height, kWallTexelsPerMetre, random.Uniform(0.1, 0.5));
  sheet.Fill({width / 2 - 0.02, 0, 0.04, height / 2}, 0.05);
  Poster(sheet, {0, height / 2, width, height / 2}, random);
  Weather(sheet, 0.06, random);
  return sheet;
}

Sheet PaintRack(double width, double height, Random stock, double variety, Random& own) {
  Sheet sheet(width, height, kWallTexelsPerMetre, 0.14);
  for (int bay = 0; bay * kBayLength < width; ++bay) {
    const double x = bay * kBayLength;
    for (int shelf = 0; shelf * kShelfHeight < height; ++shelf) {
      const double y = shelf * kShelfHeight;
      const uint64_t usual_goods = stock.Bits();
      Shelf(sheet, {x + 0.1, y + 0.1, kBayLength - 0.1, kShelfHeight - 0.1},
            {own.Chance(variety) ? own.Bits() : usual_goods});
      sheet.Fill({x, y, kBayLength, 0.1}, 0.55);
      sheet.Fill({x + 1.1, y + 0.01, 0.3, 0.08}, 0.95);
      sheet.Letters({x + 1.12, y + 0.01, 0.26, 0.08}, 0.1, own);
    }
    sheet.Fill({x, 0, 0.1, height}, 0.35);
  }
  Weather(sheet, 0.025, stock);
  return sheet;
}

Sheet PaintLighting(double width, double height, Random& random) {
  Sheet sheet(width, height, 5, 0.7);
  Scatter(sheet.area(), 0.08, 1, 4, random, [&](const Area& shadow) { sheet.FillEllipse(shadow, 0.4); });
  sheet.Mottle(2.5, 0.3, random);
  return sheet;
}

}  // namespace bearings::sim
