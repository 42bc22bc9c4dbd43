#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "core/formats/pose.h"

namespace bearings {

/// Finds the poses near a position. Building costs O(n log n), and memory is O(n) for any extent.
class PositionGrid {
 public:
  PositionGrid() = default;

  PositionGrid(std::span<const Pose2> poses, double cell_size) : cell_size_(cell_size) {
    entries_.reserve(poses.size());
    for (size_t i = 0; i < poses.size(); ++i) {
      entries_.push_back({Cell(poses[i].x), poses[i].y, poses[i].x, static_cast<int>(i)});
    }
    std::ranges::sort(entries_, {}, [](const Entry& e) { return std::tie(e.column, e.y, e.index); });
  }

  /// Calls visit(index) for each pose within `radius`.
  template <typename Visit>
  void ForEachNear(const Pose2& centre, double radius, Visit visit) const {
    const auto seek = [&](int64_t column) {
      return std::ranges::lower_bound(entries_, std::pair(column, centre.y - radius), {},
                                      [](const Entry& e) { return std::pair(e.column, e.y); });
    };
    const int64_t last_column = Cell(centre.x + radius);
    for (auto e = seek(Cell(centre.x - radius)); e != entries_.end() && e->column <= last_column;) {
      const double dx = e->x - centre.x, dy = e->y - centre.y;
      if (e->y < centre.y - radius) {
        e = seek(e->column);
      } else if (dy > radius) {
        e = seek(e->column + 1);
      } else {
        if (dx * dx + dy * dy <= radius * radius) visit(e->index);
        ++e;
      }
    }
  }

 private:
  struct Entry {
    int64_t column;
    double y, x;
    int index;
  };

  int64_t Cell(double x) const {
    return static_cast<int64_t>(std::floor(std::clamp(x / cell_size_, -1e18, 1e18)));
  }

  double cell_size_ = 1;
  std::vector<Entry> entries_;
};

}  // namespace bearings
