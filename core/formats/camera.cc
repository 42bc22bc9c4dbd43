#include "core/formats/camera.h"

#include <initializer_list>

#include "core/formats/pose.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

constexpr double kMaxSide = 65535;  // JPEG's own limit.
constexpr double kMaxOffsetMetres = 20;

struct Range {
  const char* field;
  double value, low, high;
  const char* unit = "";
};

absl::Status Check(std::initializer_list<Range> ranges) {
  for (const auto& [field, value, low, high, unit] : ranges) {
    if (!(value >= low && value <= high)) {
      return Invalid("the camera's %s is %g, outside %g..%g%s", field, value, low, high, unit);
    }
  }
  return absl::OkStatus();
}

absl::Status Check(const UnknownLens&) { return absl::OkStatus(); }
absl::Status Check(const PanoramaLens&) { return absl::OkStatus(); }

absl::Status Check(const FieldOfViewLens& lens) {
  return Check({{"horizontal field of view", Degrees(lens.horizontal_rad), 5, 170, " degrees"}});
}

absl::Status Check(const CalibratedLens& lens) {
  const double width = lens.size.width, height = lens.size.height;
  RETURN_IF_ERROR(Check({{"image width", width, 1, kMaxSide},
                         {"image height", height, 1, kMaxSide},
                         {"fx", lens.fx, width / 20, width * 20, " pixels"},
                         {"fy", lens.fy, lens.fx / 4, lens.fx * 4, " pixels"},
                         {"cx", lens.cx, 0, width, " pixels"},
                         {"cy", lens.cy, 0, height, " pixels"}}));
  for (const double coefficient : lens.coefficients) {
    RETURN_IF_ERROR(Check({{"distortion coefficient", coefficient, -1e6, 1e6}}));
  }
  return absl::OkStatus();
}

absl::Status Check(const RingLens& lens) {
  const double width = lens.size.width, height = lens.size.height;
  const double least_side = lens.size == Size{} ? 0 : 1;
  const double inner_deg = Degrees(lens.inner_elevation_rad), outer_deg = Degrees(lens.outer_elevation_rad);
  return Check({{"image width", width, least_side, kMaxSide},
                {"image height", height, least_side, kMaxSide},
                {"ring centre x", lens.cx, 0, width > 0 ? width : kMaxSide, " pixels"},
                {"ring centre y", lens.cy, 0, height > 0 ? height : kMaxSide, " pixels"},
                {"inner radius", lens.inner_radius, 0, kMaxSide, " pixels"},
                {"outer radius", lens.outer_radius, lens.inner_radius + 1, kMaxSide, " pixels"},
                {"inner elevation", inner_deg, -90, 90, " degrees"},
                {"outer elevation", outer_deg, -90, 90, " degrees"},
                {"range of elevations", std::abs(outer_deg - inner_deg), 5, 180, " degrees"},
                {"direction of ahead", Degrees(lens.ahead_rad), -360, 360, " degrees"}});
}

absl::Status Check(const Mount& mount) {
  constexpr double kTurn = 6.2832;  // A full turn as people type it.
  return Check({{"mount x", mount.x, -kMaxOffsetMetres, kMaxOffsetMetres, " metres"},
                {"mount y", mount.y, -kMaxOffsetMetres, kMaxOffsetMetres, " metres"},
                {"mount z", mount.z, -kMaxOffsetMetres, kMaxOffsetMetres, " metres"},
                {"mount roll", mount.roll, -kTurn, kTurn, " radians"},
                {"mount pitch", mount.pitch, -kTurn, kTurn, " radians"},
                {"mount yaw", mount.yaw, -kTurn, kTurn, " radians"}});
}

}  // namespace

absl::Status Validate(const Camera& camera) {
  RETURN_IF_ERROR(std::visit([](const auto& lens) { return Check(lens); }, camera.lens));
  return camera.mount ? Check(*camera.mount) : absl::OkStatus();
}

}  // namespace bearings
