#pragma once

#include <cstdint>

#include "client/sim/site.h"

namespace bearings::sim {

inline constexpr double kRoomWidth = 6, kRoomDepth = 5;

struct RoomsOptions {
  int columns = 2, rows = 1;
  uint64_t seed = 0;
};

/// Rooms that all look different, joined by doorways. The boxes in them are named "crate 0", "crate 1"...
Site MakeRooms(const RoomsOptions& options = {});

/// Aisle i runs along x with its middle at y = (i + 0.5) * kAislePitch. A cross aisle joins them at each end,
/// so the racks start at x = kCrossAisleWidth.
inline constexpr double kAislePitch = 4, kCrossAisleWidth = 3;

struct WarehouseOptions {
  int aisles = 3;
  double aisle_length = 12.5;  ///< At least 5.
  /// The share of shelves whose goods differ from aisle to aisle. Labels, signs, pallets and stains differ
  /// too.
  double variety = 0.5;
  bool identical = false;  ///< Nothing at all differs, so only the way out of an aisle tells which it is.
  uint64_t seed = 0;
};

/// The rack rows are named "rack 0" to "rack N"; aisle i lies between racks i and i + 1.
/// It takes about 150 KB for each metre of aisle.
Site MakeWarehouse(const WarehouseOptions& options = {});

using Painter = Sheet (*)(double width, double height, Random& random);

/// A box with every face painted anew.
Box MakeBox(std::string name, const Vector3& low, const Vector3& high, Painter paint, Random& random);

}  // namespace bearings::sim
