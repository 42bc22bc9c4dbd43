#include <algorithm>
#include <cmath>

#include "bearings/v1/geometry.pb.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings {
namespace {

static_assert(static_cast<int>(CalibratedLens::Distortion::kEquidistant) + 1 == v1::Distortion_MAX);

void SetLens(const UnknownLens& /*lens*/, v1::Camera* out) { out->clear_lens(); }

void SetLens(const PanoramaLens& /*lens*/, v1::Camera* out) { out->mutable_panorama(); }

void SetLens(const FieldOfViewLens& lens, v1::Camera* out) {
  out->mutable_field_of_view()->set_horizontal_rad(lens.horizontal_rad);
}

void SetLens(const CalibratedLens& lens, v1::Camera* camera) {
  v1::CalibratedLens* out = camera->mutable_calibrated();
  ToProto(lens.size, out->mutable_size());
  out->set_fx(lens.fx);
  out->set_fy(lens.fy);
  out->set_cx(lens.cx);
  out->set_cy(lens.cy);
  out->set_distortion(static_cast<v1::Distortion>(static_cast<int>(lens.distortion) + 1));
  out->mutable_coefficients()->Assign(lens.coefficients.begin(), lens.coefficients.end());
}

void SetLens(const RingLens& lens, v1::Camera* camera) {
  v1::RingLens* out = camera->mutable_ring();
  ToProto(lens.size, out->mutable_size());
  out->set_cx(lens.cx);
  out->set_cy(lens.cy);
  out->set_inner_radius(lens.inner_radius);
  out->set_outer_radius(lens.outer_radius);
  out->set_inner_elevation_rad(lens.inner_elevation_rad);
  out->set_outer_elevation_rad(lens.outer_elevation_rad);
  out->set_ahead_rad(lens.ahead_rad);
  out->set_mirrored(lens.mirrored);
}

absl::StatusOr<CalibratedLens> LensFrom(const v1::CalibratedLens& in) {
  CalibratedLens lens{
      .size = FromProto(in.size()), .fx = in.fx(), .fy = in.fy(), .cx = in.cx(), .cy = in.cy()};
  if (!v1::Distortion_IsValid(in.distortion())) {
    return Invalid("the camera's distortion model is %d, which this release does not know", in.distortion());
  }
  if (in.coefficients_size() > std::ssize(lens.coefficients)) {
    return Invalid("the camera has %d distortion coefficients, over the limit of %d", in.coefficients_size(),
                   lens.coefficients.size());
  }
  lens.distortion = static_cast<CalibratedLens::Distortion>(std::max(0, in.distortion() - 1));
  std::copy(in.coefficients().begin(), in.coefficients().end(), lens.coefficients.begin());
  return lens;
}

RingLens LensFrom(const v1::RingLens& in) {
  return {.size = FromProto(in.size()),
          .cx = in.cx(),
          .cy = in.cy(),
          .inner_radius = in.inner_radius(),
          .outer_radius = in.outer_radius(),
          .inner_elevation_rad = in.inner_elevation_rad(),
          .outer_elevation_rad = in.outer_elevation_rad(),
          .ahead_rad = in.ahead_rad(),
          .mirrored = in.mirrored()};
}

}  // namespace

int64_t ToNanoseconds(double seconds) {
  return std::isnan(seconds) ? 0 : std::llround(std::clamp(seconds, -9.2e9, 9.2e9) * 1e9);
}

void ToProto(const Pose2& pose, v1::Pose* out) {
  out->set_x(pose.x);
  out->set_y(pose.y);
  out->set_yaw(pose.yaw);
}

Pose2 FromProto(const v1::Pose& pose) { return {pose.x(), pose.y(), pose.yaw()}; }

void ToProto(const Covariance& covariance, v1::Covariance* out) {
  out->set_xx(covariance[0]);
  out->set_xy(covariance[1]);
  out->set_x_yaw(covariance[2]);
  out->set_yy(covariance[4]);
  out->set_y_yaw(covariance[5]);
  out->set_yaw_yaw(covariance[8]);
}

Covariance FromProto(const v1::Covariance& covariance) {
  const v1::Covariance& c = covariance;
  return {c.xx(), c.xy(), c.x_yaw(), c.xy(), c.yy(), c.y_yaw(), c.x_yaw(), c.y_yaw(), c.yaw_yaw()};
}

void ToProto(Size size, v1::Size* out) {
  out->set_width(size.width);
  out->set_height(size.height);
}

Size FromProto(const v1::Size& size) { return {size.width(), size.height()}; }

void ToProto(const Camera& camera, v1::Camera* out) {
  std::visit([out](const auto& lens) { SetLens(lens, out); }, camera.lens);
  if (!camera.mount) return;
  v1::Mount* mount = out->mutable_mount();
  mount->set_x(camera.mount->x);
  mount->set_y(camera.mount->y);
  mount->set_z(camera.mount->z);
  mount->set_roll(camera.mount->roll);
  mount->set_pitch(camera.mount->pitch);
  mount->set_yaw(camera.mount->yaw);
}

absl::StatusOr<Camera> FromProto(const v1::Camera& camera) {
  Camera out;
  if (camera.has_field_of_view()) out.lens = FieldOfViewLens{camera.field_of_view().horizontal_rad()};
  if (camera.has_panorama()) out.lens = PanoramaLens{};
  if (camera.has_ring()) out.lens = LensFrom(camera.ring());
  if (camera.has_calibrated()) {
    ASSIGN_OR_RETURN(out.lens, LensFrom(camera.calibrated()));
  }
  if (camera.has_mount()) {
    const v1::Mount& mount = camera.mount();
    out.mount = Mount{mount.x(), mount.y(), mount.z(), mount.roll(), mount.pitch(), mount.yaw()};
  }
  return out;
}

}  // namespace bearings
