#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <optional>

#include "core/formats/camera.h"
#include "core/image/filters.h"
#include "core/image/lens.h"

namespace bearings {

inline constexpr int kLevels = 3;

/// The layout of a canvas: an image of the directions around a camera that is the same for every lens and
/// mount, and on which a turn of the robot is a sideways shift.
///
///   column = centre_column - pixels_per_rad * azimuth        (azimuth from the mount's yaw)
///   row    = horizon_row - pixels_per_rad * 2 tan(elevation / 2)
///
/// Unlike a cylinder's, the rows reach the zenith, so a camera may face the ceiling.
struct CanvasShape {
  int32_t width = 0, height = 0;  ///< Multiples of 8.
  float pixels_per_rad = 0, centre_column = 0, horizon_row = 0;
  int32_t wraps = 0;  ///< 1 if it goes all round.

  Size size() const { return {width, height}; }
  double WidthRad() const { return width / pixels_per_rad; }

  /// The same canvas, halved `level` times.
  CanvasShape AtLevel(int level) const;
  /// The unit vector that a position on the canvas shows.
  Direction DirectionAt(double column, double row) const;

  bool IsValid() const;
};

/// The shape that holds all that a survey's camera sees, at about its own resolution. With an unknown
/// lens it is simply the image, at a standard size.
CanvasShape ShapeForSurvey(const Camera& camera, Size image);

/// Draws one camera's frames on a canvas. Immutable, so any thread may use it.
class Canvas {
 public:
  enum class Columns { kAllSeen, kAsSurvey };

  /// The canvas has the survey's scale and rows. Refuses a camera that sees too little of those rows.
  static absl::StatusOr<Canvas> Create(const Camera& camera, Size image, const CanvasShape& survey,
                                       Columns columns = Columns::kAllSeen);

  const CanvasShape& shape() const { return shape_; }
  /// The share of each pixel that the camera sees.
  const Plane& seen(int level) const { return seen_[level]; }

  Plane Draw(const GreyImage& image) const;

 private:
  CanvasShape shape_;
  Size source_size_;  ///< Frames with much finer pixels than the canvas are first shrunk to this.
  WarpTable table_;
  std::array<Plane, kLevels> seen_;
};

/// One frame on a canvas at each level, each made when it is first asked for.
class Pyramid {
 public:
  Pyramid(const Canvas& canvas, const GreyImage& image) : canvas_(&canvas) { grey_[0] = canvas.Draw(image); }

  const Canvas& canvas() const { return *canvas_; }
  CanvasShape shape(int level) const { return canvas_->shape().AtLevel(level); }
  const Plane& Grey(int level);
  const ContrastImage& Contrast(int level);

 private:
  const Canvas* canvas_;
  std::array<std::optional<Plane>, kLevels> grey_;
  std::array<std::optional<ContrastImage>, kLevels> contrast_;
};

}  // namespace bearings
