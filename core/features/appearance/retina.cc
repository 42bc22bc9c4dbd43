#include "core/features/appearance/retina.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "core/formats/status.h"
#include "core/image/lens.h"
#include "core/image/resize.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// Cameras are alike if every direction falls within this share of the picture of the same point.
constexpr double kSameView = 0.02;
constexpr double kSameHeightMetres = 0.1, kSameOffsetMetres = 0.1;
/// A ring that is cropped or tilted still counts as seeing an elevation if it sees this much of it.
constexpr double kLeastCoverage = 0.9;

Direction Towards(double clockwise_rad, double elevation_rad) {
  const double level = std::cos(elevation_rad);
  return {level * std::cos(clockwise_rad), -level * std::sin(clockwise_rad), std::sin(elevation_rad)};
}

bool IsUnknown(const Camera& camera) { return std::holds_alternative<UnknownLens>(camera.lens); }

bool SameMountPosition(const Camera& a, const Camera& b) {
  const Mount first = a.mount.value_or(Mount{}), second = b.mount.value_or(Mount{});
  return std::hypot(first.x - second.x, first.y - second.y) <= kSameOffsetMetres &&
         (!a.mount || !b.mount || std::abs(first.z - second.z) <= kSameHeightMetres);
}

/// An unknown lens is taken to be the other camera's, so then only the mounts are compared.
bool SameView(Camera a, Size a_size, Camera b, Size b_size) {
  if (IsUnknown(a) || IsUnknown(b)) {
    a.lens = b.lens = FieldOfViewLens{Radians(60)};
    b_size = a_size;
  }
  const Projector first(a, a_size), second(b, b_size);
  int shared = 0, seen = 0;
  for (int elevation = -88; elevation <= 88; elevation += 2) {
    for (int azimuth = 0; azimuth < 360; azimuth += 2) {
      const Direction direction = Towards(Radians(azimuth), Radians(elevation));
      const std::optional<Pixel> p = first.Project(direction), q = second.Project(direction);
      seen += p || q;
      shared += p && q &&
                std::hypot((p->x + 0.5) / a_size.width - (q->x + 0.5) / b_size.width,
                           (p->y + 0.5) / a_size.height - (q->y + 0.5) / b_size.height) <= kSameView;
    }
  }
  return shared >= kLeastCoverage * seen;
}

/// The lowest and highest elevations that a camera sees all round, to a quarter of a degree.
std::pair<double, double> Elevations(const Projector& projector) {
  constexpr int kAzimuths = 36;
  double low = kPi, high = -kPi;
  for (int step = -360; step <= 360; ++step) {
    const double elevation = Radians(step / 4.0);
    int seen = 0;
    for (int i = 0; i < kAzimuths; ++i)
      seen += projector.Project(Towards(2 * kPi * (i + 0.5) / kAzimuths, elevation)).has_value();
    if (seen < kLeastCoverage * kAzimuths) continue;
    low = std::min(low, elevation);
    high = elevation;
  }
  return {low, high};
}

}  // namespace

bool SeesAllRound(const Camera& camera) {
  return std::holds_alternative<PanoramaLens>(camera.lens) || std::holds_alternative<RingLens>(camera.lens);
}

absl::StatusOr<Retina> Retina::Create(const SurveyInfo& survey, const Camera& camera, Size size, Size grid) {
  const bool unwrap = SeesAllRound(survey.camera);
  const Size survey_size = WorkingSize(survey);
  // A robot that says nothing at all about its camera has the survey's.
  const Camera own{IsUnknown(camera) ? survey.camera.lens : camera.lens,
                   IsUnknown(camera) && !camera.mount ? survey.camera.mount : camera.mount};
  if (!SameMountPosition(own, survey.camera) ||
      !(unwrap ? SeesAllRound(own)
               : own == survey.camera || SameView(own, size, survey.camera, survey_size))) {
    return Invalid(
        "this model compares images pixel by pixel, so it needs the survey's lens and mount. For "
        "another camera, train with the default method.");
  }
  Retina retina;
  retina.grid_ = grid;
  if (!unwrap) return retina;

  retina.source_size_ = ShrinkToFit(size, survey_size.width * survey_size.height);
  const Projector projector(own, retina.source_size_);
  const auto [low, high] = Elevations(Projector(survey.camera, survey_size));
  int seen = 0;
  for (int row = 0; row < grid.height && low < high; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const std::optional<Pixel> pixel = projector.Project(Towards(
          2 * kPi * ((column + 0.5) / grid.width - 0.5), std::lerp(high, low, (row + 0.5) / grid.height)));
      seen += pixel.has_value();
      retina.sources_.push_back(pixel.value_or(Pixel{}).x);
      retina.sources_.push_back(pixel.value_or(Pixel{}).y);
    }
  }
  if (low >= high)
    return Invalid("the survey's camera does not see all round at any elevation: check its ring and mount");
  if (seen < kLeastCoverage * grid.width * grid.height) {
    return Invalid("the camera does not see the survey's elevations, %.0f° to %.0f°, all round", Degrees(low),
                   Degrees(high));
  }
  return retina;
}

GreyImage Retina::operator()(const GreyImage& image) const {
  if (sources_.empty()) return Resize(image, grid_);
  GreyImage source = Resize(image, source_size_), panorama(grid_);
  cv::Mat to(grid_.height, grid_.width, CV_8U, panorama.pixels.data());
  cv::remap(cv::Mat(source_size_.height, source_size_.width, CV_8U, source.pixels.data()), to,
            cv::Mat(to.size(), CV_32FC2, const_cast<float*>(sources_.data())), cv::noArray(),
            cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return panorama;
}

}  // namespace bearings
