#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <span>
#include <vector>

#include "core/features/fast/geometry/cloud.h"
#include "core/features/method.h"
#include "core/image/canvas.h"
#include "core/map/position_grid.h"

namespace bearings {

class Map;
class Sections;
struct View;

/// The most points that a view keeps at each level.
inline constexpr std::array<int, kLevels> kMostPoints = {512, 256, 128};

using ViewPoints = std::array<std::vector<Point>, kLevels>;

/// Another pose from which the site looks much as it does from a view.
struct Twin {
  static constexpr double kLeastQuality = 0.5;  ///< Below it, the two are not worth telling apart.

  Pose2 eye;
  double quality = 0;  ///< Of the view's picture there; 0 if there is no twin.
};

/// The best of a view's twins, the best first.
using Twins = std::array<Twin, 2>;

/// The survey in three dimensions: where each view was taken, and points in it with their distances.
/// Immutable.
class Scene {
 public:
  static void Store(std::vector<Eye> eyes, std::span<const ViewPoints> points, std::vector<Twins> twins,
                    Sections& sections);
  static absl::StatusOr<Scene> Open(const Sections& sections, const Map& map, const CanvasShape& shape);

  const CanvasShape& shape() const { return shape_; }
  const Eye& eye(int view) const { return eyes_[view]; }
  std::span<const Point> Points(int view, int level) const;
  const Twins& twins(int view) const { return twins_[view]; }
  size_t point_count() const { return points_.size(); }
  /// About how far from a view a frame may be taken and still be aligned to it.
  double reach() const { return reach_; }

  /// For each survey that shows what a camera at `eye` sees, the nearest first, up to `count` views that
  /// between them show it best. Surveys are kept apart because their light and their errors differ.
  std::vector<std::vector<int>> ViewsFor(const Pose2& eye, const CanvasShape& camera, int count,
                                         const ViewFilter& allowed) const;

  /// The views, itself among them, that show about what one view does.
  std::vector<int> ViewsBeside(int view) const;

  /// Starts to load a view's points into the cache. A server with many robots has few of them there.
  void Prefetch(int view, int level) const;

  /// The points of some views at a level.
  Cloud Gather(std::span<const int> views, int level) const {
    Cloud cloud;
    Gather(views, level, cloud);
    return cloud;
  }
  void Gather(std::span<const int> views, int level, Cloud& added_to) const;

 private:
  explicit Scene(const CanvasShape& shape) : shape_(shape) {}

  CanvasShape shape_;
  double reach_ = 0;
  std::shared_ptr<const Sections> sections_;
  const View* views_ = nullptr;
  bool several_surveys_ = false;
  std::span<const Eye> eyes_;
  std::span<const Twins> twins_;
  std::span<const Point> points_;
  std::span<const uint32_t> starts_;  ///< Of each view's points at each level, and then the end.
  PositionGrid grid_;
};

}  // namespace bearings
