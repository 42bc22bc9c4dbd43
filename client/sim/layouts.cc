#include "client/sim/layouts.h"

#include <algorithm>

#include "client/sim/artwork.h"

namespace bearings::sim {
namespace {

constexpr double kWallThickness = 0.2;

Vector3 At(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

std::shared_ptr<const Texture> Finish(const Sheet& sheet) { return std::make_shared<const Texture>(sheet); }

/// A wall on the line from (x, y), along x or along y, perhaps with a doorway in its middle.
void AddWall(Site& site, double x, double y, bool along_x, double length, bool doorway, Random& random) {
  constexpr double kDoorWidth = 1.6, kDoorHeight = 2.1, kHalf = kWallThickness / 2;
  const auto add = [&](double from, double to, double bottom) {
    const Vector3 low = along_x ? At(x + from, y - kHalf, bottom) : At(x - kHalf, y + from, bottom);
    const Vector3 high = along_x ? At(x + to, y + kHalf, site.height) : At(x + kHalf, y + to, site.height);
    site.boxes.push_back(MakeBox("wall", low, high, PaintWall, random));
  };
  if (!doorway) return add(0, length, 0);
  add(0, (length - kDoorWidth) / 2, 0);
  add((length - kDoorWidth) / 2, (length + kDoorWidth) / 2, kDoorHeight);
  add((length + kDoorWidth) / 2, length, 0);
}

/// Once round each room, and on through a doorway, row by row as an ox ploughs.
Tour TourOfRooms(const RoomsOptions& options) {
  enum Side { kEast = 0, kNorth = 2, kWest = 4, kSouth = 6 };
  constexpr int kRing[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
  constexpr double kFromWalls = 1.6;
  std::vector<Pose2> corners;
  for (int row = 0; row < options.rows; ++row) {
    const bool eastwards = row % 2 == 0;
    for (int i = 0; i < options.columns; ++i) {
      const int column = eastwards ? i : options.columns - 1 - i;
      const int in = i == 0 ? kSouth : eastwards ? kWest : kEast;
      const int out = i == options.columns - 1 ? kNorth : eastwards ? kEast : kWest;
      for (int step = 0; step <= 8 + (out - in + 8) % 8; ++step) {
        const auto [east, north] = kRing[(in + step) % 8];
        corners.push_back({(column + 0.5) * kRoomWidth + east * (kRoomWidth / 2 - kFromWalls),
                           (row + 0.5) * kRoomDepth + north * (kRoomDepth / 2 - kFromWalls)});
      }
    }
  }
  return Tour(std::move(corners));
}

/// Crates and cabinets stand along the walls, out of the tour's way.
void Furnish(Site& site, const Area& room, int& crates, Random& random) {
  for (int attempt = 0; attempt < 14; ++attempt) {
    const double width = random.Uniform(0.35, 0.8), depth = random.Uniform(0.35, 0.8);
    const double height = random.Uniform(0.3, 1.8);
    const Pose2 centre{room.x + random.Uniform(0.15 + width / 2, room.width - 0.15 - width / 2),
                       room.y + random.Uniform(0.15 + depth / 2, room.height - 0.15 - depth / 2)};
    const double reach = std::max(width, depth) / 2;
    if (Distance(site.tour.At(site.tour.Nearest(centre)), centre) < reach + 0.65) continue;
    if (!site.IsFree(centre.x, centre.y, reach)) continue;
    site.boxes.push_back(MakeBox("crate " + std::to_string(crates++),
                                 At(centre.x - width / 2, centre.y - depth / 2, 0),
                                 At(centre.x + width / 2, centre.y + depth / 2, height), PaintCrate, random));
  }
}

/// The racks on both sides of an aisle, its signs and pallets, and the walls at its ends.
void AddAisle(Site& site, const WarehouseOptions& options, int aisle, Random& random) {
  constexpr double kRackDepth = 0.75, kRackHeight = 3.2, kSignEvery = 10, kPalletEvery = 5;
  const double south = aisle * kAislePitch, north = south + kAislePitch, middle = (south + north) / 2;
  const double west = kCrossAisleWidth, east = west + options.aisle_length;
  for (const int side : {0, 1}) {
    const double y = side == 0 ? south : north - kRackDepth;
    Box rack{"rack " + std::to_string(aisle + side), At(west, y, 0), At(east, y + kRackDepth, kRackHeight)};
    const Random stock{options.seed, static_cast<uint64_t>(side)};
    rack.faces[3 - side] = Finish(PaintRack(east - west, kRackHeight, stock, options.variety, random));
    for (const int end : {0, 1}) rack.faces[end] = Finish(PaintWall(kRackDepth, kRackHeight, random));
    site.boxes.push_back(std::move(rack));
    AddWall(site, side * site.width, south, false, kAislePitch, false, random);
  }
  for (int i = 0; i * kSignEvery <= options.aisle_length; ++i) {
    const double x = west + i * kSignEvery;
    site.boxes.push_back(
        MakeBox("sign", At(x, middle - 0.6, 2.4), At(x + 0.05, middle + 0.6, 2.85), PaintSign, random));
  }
  for (int i = 0; (i + 1) * kPalletEvery <= options.aisle_length; ++i) {
    constexpr double kPalletDepth = 0.35, kPalletLength = 0.9;
    const double x = west + i * kPalletEvery + random.Uniform(0, kPalletEvery - kPalletLength);
    const double y = random.Chance(0.5) ? south + kRackDepth : north - kRackDepth - kPalletDepth;
    const Vector3 high = At(x + kPalletLength, y + kPalletDepth, random.Uniform(0.4, 1.3));
    site.boxes.push_back(MakeBox("pallet", At(x, y, 0), high, PaintCrate, random));
  }
}

}  // namespace

Box MakeBox(std::string name, const Vector3& low, const Vector3& high, Painter paint, Random& random) {
  const double x = high[0] - low[0], y = high[1] - low[1], z = high[2] - low[2];
  return {std::move(name),
          low,
          high,
          {Finish(paint(y, z, random)), Finish(paint(y, z, random)), Finish(paint(x, z, random)),
           Finish(paint(x, z, random)), Finish(paint(x, y, random))}};
}

Site MakeRooms(const RoomsOptions& options) {
  Random random{options.seed};
  Site site{.width = options.columns * kRoomWidth, .depth = options.rows * kRoomDepth, .height = 2.8};
  site.floor = Finish(PaintFloor(site.width, site.depth, random));
  site.ceiling = Finish(PaintCeiling(site.width, site.depth, random));
  site.tour = TourOfRooms(options);
  for (int row = 0; row <= options.rows; ++row) {
    for (int column = 0; column <= options.columns; ++column) {
      const double x = column * kRoomWidth, y = row * kRoomDepth;
      if (column < options.columns) AddWall(site, x, y, true, kRoomWidth, row % options.rows != 0, random);
      if (row < options.rows) AddWall(site, x, y, false, kRoomDepth, column % options.columns != 0, random);
    }
  }
  int crates = 0;
  for (int row = 0; row < options.rows; ++row) {
    for (int column = 0; column < options.columns; ++column) {
      Furnish(site, {column * kRoomWidth, row * kRoomDepth, kRoomWidth, kRoomDepth}, crates, random);
    }
  }
  return site;
}

Site MakeWarehouse(const WarehouseOptions& options) {
  Site site{.width = options.aisle_length + 2 * kCrossAisleWidth,
            .depth = options.aisles * kAislePitch,
            .height = 4.5};
  std::vector<Sheet> floors, ceilings;
  std::vector<Pose2> corners;
  for (int aisle = 0; aisle < options.aisles; ++aisle) {
    Random random{options.seed, 0, static_cast<uint64_t>(options.identical ? 0 : aisle)};
    floors.push_back(PaintFloor(site.width, kAislePitch, random));
    ceilings.push_back(PaintCeiling(site.width, kAislePitch, random));
    AddAisle(site, options, aisle, random);
    for (const int end : {aisle % 2, 1 - aisle % 2}) {
      corners.push_back(
          {kCrossAisleWidth / 2 + end * (site.width - kCrossAisleWidth), (aisle + 0.5) * kAislePitch});
    }
  }
  site.floor = Finish(Sheet::Stack(floors));
  site.ceiling = Finish(Sheet::Stack(ceilings));
  site.tour = Tour(std::move(corners));
  Random random{options.seed};
  for (const double y : {0.0, site.depth}) AddWall(site, 0, y, true, site.width, false, random);
  return site;
}

}  // namespace bearings::sim
