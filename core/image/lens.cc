#include "core/image/lens.h"

#include <Eigen/Geometry>

#include "core/formats/pose.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

using Distortion = CalibratedLens::Distortion;

/// The distance from the image's centre, in focal lengths, of a ray at an angle to the axis.
double ImageRadius(const CalibratedLens& lens, double off_axis_rad) {
  const auto& k = lens.coefficients;
  if (lens.distortion == Distortion::kEquidistant) {
    const double t2 = off_axis_rad * off_axis_rad;
    return off_axis_rad * (1 + t2 * (k[0] + t2 * (k[1] + t2 * (k[2] + t2 * k[3]))));
  }
  const double r = std::tan(off_axis_rad), r2 = r * r;
  return r * (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

double MaxOffAxis(const CalibratedLens& lens) {
  constexpr double kStep = Radians(0.25);
  const double limit = Radians(lens.distortion == Distortion::kEquidistant ? 135 : 85);
  double angle = kStep;
  while (angle < limit && ImageRadius(lens, angle + kStep) > ImageRadius(lens, angle)) angle += kStep;
  return angle;
}

Pixel Distort(const CalibratedLens& lens, const Direction& ray, double off_axis_rad) {
  const double aside = std::hypot(ray[1], ray[2]);
  if (aside == 0) return {lens.cx, lens.cy};
  const double scale = ImageRadius(lens, off_axis_rad) / aside;
  double x = -ray[1] * scale, y = -ray[2] * scale;
  if (lens.distortion != Distortion::kEquidistant) {
    const double p1 = lens.coefficients[2], p2 = lens.coefficients[3];
    const double u = -ray[1] / ray[0], v = -ray[2] / ray[0], r2 = u * u + v * v;
    x += 2 * p1 * u * v + p2 * (r2 + 2 * u * u);
    y += p1 * (r2 + 2 * v * v) + 2 * p2 * u * v;
  }
  return {lens.cx + lens.fx * x, lens.cy + lens.fy * y};
}

}  // namespace

Projector::Projector(const Camera& camera, Size size) : lens_(camera.lens), size_(size), lens_size_(size) {
  if (const auto* simple = std::get_if<FieldOfViewLens>(&camera.lens)) {
    const double focal = size.width / 2.0 / std::tan(simple->horizontal_rad / 2);
    lens_ = CalibratedLens{size, focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
  }
  if (const auto* lens = std::get_if<CalibratedLens>(&lens_)) {
    lens_size_ = lens->size;
    max_off_axis_rad_ = MaxOffAxis(*lens);
  }
  if (const auto* ring = std::get_if<RingLens>(&lens_); ring && ring->size.width > 0) lens_size_ = ring->size;

  const Mount mount = camera.mount.value_or(Mount{});
  // Eigen stores columns, so robot_from_camera here reads as camera_from_robot row by row.
  Eigen::Map<Eigen::Matrix3d>(camera_from_robot_.data()) =
      (Eigen::AngleAxisd(mount.yaw, Eigen::Vector3d::UnitZ()) *
       Eigen::AngleAxisd(mount.pitch, Eigen::Vector3d::UnitY()) *
       Eigen::AngleAxisd(mount.roll, Eigen::Vector3d::UnitX()))
          .toRotationMatrix();
}

std::optional<Pixel> Projector::ThroughLens(const Direction& ray) const {
  if (const auto* lens = std::get_if<CalibratedLens>(&lens_)) {
    const double off_axis = std::atan2(std::hypot(ray[1], ray[2]), ray[0]);
    if (off_axis > max_off_axis_rad_) return std::nullopt;
    return Distort(*lens, ray, off_axis);
  }
  const double clockwise = -std::atan2(ray[1], ray[0]);
  const double elevation = std::atan2(ray[2], std::hypot(ray[0], ray[1]));
  if (const auto* ring = std::get_if<RingLens>(&lens_)) {
    const double outward =
        (elevation - ring->inner_elevation_rad) / (ring->outer_elevation_rad - ring->inner_elevation_rad);
    if (!(outward >= 0 && outward <= 1)) return std::nullopt;
    const double radius = std::lerp(ring->inner_radius, ring->outer_radius, outward);
    const double angle = ring->ahead_rad + (ring->mirrored ? -clockwise : clockwise);
    return Pixel{ring->cx + radius * std::sin(angle), ring->cy - radius * std::cos(angle)};
  }
  const double pixels_per_rad = size_.width / (2 * kPi);
  return Pixel{(size_.width - 1) / 2.0 + clockwise * pixels_per_rad,
               (size_.height - 1) / 2.0 - elevation * pixels_per_rad};
}

std::optional<Pixel> Projector::Project(const Direction& in_robot) const {
  Direction ray{};
  for (int i = 0; i < 9; ++i) ray[i / 3] += camera_from_robot_[i] * in_robot[i % 3];
  const std::optional<Pixel> at = ThroughLens(ray);
  if (!at) return std::nullopt;
  const double x = (at->x + 0.5) * size_.width / lens_size_.width;
  const double y = (at->y + 0.5) * size_.height / lens_size_.height;
  constexpr double kRounding = 1e-6;
  if (!(x >= -kRounding && x <= size_.width + kRounding && y >= 0 && y <= size_.height)) return std::nullopt;
  return Pixel{x - 0.5, y - 0.5};
}

Camera ForFrameSize(Camera camera, Size frame) {
  if (auto* ring = std::get_if<RingLens>(&camera.lens); ring && ring->size.width == 0) ring->size = frame;
  return camera;
}

Size CalibratedSize(const Lens& lens) {
  if (const auto* calibrated = std::get_if<CalibratedLens>(&lens)) return calibrated->size;
  if (const auto* ring = std::get_if<RingLens>(&lens)) return ring->size;
  return {};
}

absl::Status CheckShape(Size frame, Size expected) {
  // Scaling rounds each side to a whole pixel, so allow the smaller image one pixel each way.
  const double mismatch = std::abs(static_cast<double>(frame.width) * expected.height -
                                   static_cast<double>(frame.height) * expected.width);
  if (mismatch <= std::max(frame.width + frame.height, expected.width + expected.height)) {
    return absl::OkStatus();
  }
  return Invalid("the image is %dx%d, which is not the shape of the camera's %dx%d", frame.width,
                 frame.height, expected.width, expected.height);
}

}  // namespace bearings
