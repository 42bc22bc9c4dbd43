#include "core/features/fast/geometry/look_alikes.h"

#include <algorithm>
#include <map>

#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {
namespace {

void LowerRarity(const Agreement& elsewhere, const CanvasShape& shape, std::vector<Point>& points) {
  constexpr int kCell = Judge::kCellPixels;
  for (Point& point : points) {
    const int column = std::min<int>(point.column, shape.width - 1),
              row = std::min<int>(point.row, shape.height - 1);
    const float unexplained = 1 - elsewhere.cells[row / kCell * (shape.width / kCell) + column / kCell];
    point.rarity = std::min<long>(point.rarity, std::lround(unexplained * unexplained * Point::kRarest));
  }
}

}  // namespace

LookAlikes MeasureLookAlikes(const SelfTest& test, std::span<ViewPoints> points) {
  const Map& map = test.map;
  std::vector<Twins> twins(map.view_count());
  std::vector<float> smoothed(map.view_count());
  ParallelFor("Finding look-alikes", test.options.listener, map.view_count(), [&](int view) {
    const double hidden = std::max(0.55 * test.scene.reach(), 2 * map.info().tolerance);
    for (const Fit& fit : test.Hiding(view, hidden, test.images.image(view)).Search()) {
      if (test.IsNear(fit, view, 2)) continue;
      // Fits come in order of Quality.
      if (Twin* vacant = std::ranges::find(twins[view], 0.0, &Twin::quality); vacant != twins[view].end())
        *vacant = {fit.alignment.eye.pose, fit.agreement.Quality()};
      LowerRarity(fit.agreement, test.scene.shape(), points[view][0]);
    }
  });
  ParallelFor(map.view_count(), [&](int view) {
    std::map<int, std::pair<float, int>> surveys;  // The mean of each, and its count.
    for (const int other : test.scene.ViewsBeside(view)) {
      auto& [mean, count] = surveys[map.view(other).survey];
      mean += (static_cast<float>(twins[other].front().quality) - mean) / ++count;
    }
    // A night survey of one aisle does not show that the next is its twin, but the day survey of both does.
    for (const auto& [survey, level] : surveys) smoothed[view] = std::max(smoothed[view], level.first);
  });
  return {std::move(smoothed), std::move(twins)};
}

}  // namespace bearings
