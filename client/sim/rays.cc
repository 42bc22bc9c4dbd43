#include "client/sim/rays.h"

#include <cmath>

#include "core/formats/pose.h"

namespace bearings::sim {
namespace {

using Ray = std::optional<std::array<double, 3>>;

struct Point {
  double x, y;
};

Point Rescale(Point pixel, Size from, Size to) {
  return {(pixel.x + 0.5) * to.width / from.width - 0.5, (pixel.y + 0.5) * to.height / from.height - 0.5};
}

Ray FromAngles(double to_the_right_rad, double elevation_rad) {
  const double level = std::cos(elevation_rad);
  return {{level * std::cos(to_the_right_rad), -level * std::sin(to_the_right_rad), std::sin(elevation_rad)}};
}

/// OpenCV's models. For a fisheye, the length of `p` is the angle from the axis rather than its tangent.
Point Distort(const CalibratedLens& lens, Point p) {
  const auto& k = lens.coefficients;
  const double r2 = p.x * p.x + p.y * p.y;
  if (lens.distortion == CalibratedLens::Distortion::kEquidistant) {
    const double gain = 1 + r2 * (k[0] + r2 * (k[1] + r2 * (k[2] + r2 * k[3])));
    return {p.x * gain, p.y * gain};
  }
  const double gain =
      (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
  return {p.x * gain + 2 * k[2] * p.x * p.y + k[3] * (r2 + 2 * p.x * p.x),
          p.y * gain + 2 * k[3] * p.x * p.y + k[2] * (r2 + 2 * p.y * p.y)};
}

/// By fixed-point iteration, which fails only where the distortion folds over or more than doubles.
std::optional<Point> Undistort(const CalibratedLens& lens, Point distorted) {
  Point p = distorted;
  for (int step = 0; step < 200; ++step) {
    const Point guess = Distort(lens, p);
    const double dx = distorted.x - guess.x, dy = distorted.y - guess.y;
    if (std::abs(dx) + std::abs(dy) < 1e-8) return p;
    p = {p.x + dx, p.y + dy};
  }
  return std::nullopt;
}

Ray Through(const CalibratedLens& lens, Size size, Point pixel) {
  pixel = Rescale(pixel, size, lens.size);
  const std::optional<Point> p =
      Undistort(lens, {(pixel.x - lens.cx) / lens.fx, (pixel.y - lens.cy) / lens.fy});
  if (!p) return std::nullopt;
  const double radius = std::max(std::hypot(p->x, p->y), 1e-12);
  const double off_axis =
      lens.distortion == CalibratedLens::Distortion::kEquidistant ? radius : std::atan(radius);
  if (off_axis > kPi) return std::nullopt;
  const double sideways = std::sin(off_axis) / radius;
  return {{std::cos(off_axis), -p->x * sideways, -p->y * sideways}};
}

Ray Through(const FieldOfViewLens& lens, Size size, Point pixel) {
  return Through(Calibrate(lens, size), size, pixel);
}

Ray Through(const UnknownLens&, Size size, Point pixel) {
  return Through(FieldOfViewLens{Radians(kDefaultFieldOfViewDeg)}, size, pixel);
}

Ray Through(const PanoramaLens&, Size size, Point pixel) {
  const double step = 2 * kPi / size.width;
  return FromAngles((pixel.x + 0.5 - size.width / 2.0) * step, (size.height / 2.0 - pixel.y - 0.5) * step);
}

Ray Through(const RingLens& lens, Size size, Point pixel) {
  if (lens.size != Size{}) pixel = Rescale(pixel, size, lens.size);
  const double right = pixel.x - lens.cx, up = lens.cy - pixel.y;
  const double outwards =
      (std::hypot(right, up) - lens.inner_radius) / (lens.outer_radius - lens.inner_radius);
  if (outwards < 0 || outwards > 1) return std::nullopt;
  const double clockwise = std::atan2(right, up) - lens.ahead_rad;
  return FromAngles(lens.mirrored ? -clockwise : clockwise,
                    std::lerp(lens.inner_elevation_rad, lens.outer_elevation_rad, outwards));
}

}  // namespace

CalibratedLens Calibrate(const FieldOfViewLens& lens, Size size) {
  const double focal = size.width / 2.0 / std::tan(lens.horizontal_rad / 2);
  return {
      .size = size, .fx = focal, .fy = focal, .cx = (size.width - 1) / 2.0, .cy = (size.height - 1) / 2.0};
}

Ray RayThrough(const Lens& lens, Size size, double x, double y) {
  return std::visit([&](const auto& kind) { return Through(kind, size, {x, y}); }, lens);
}

}  // namespace bearings::sim
