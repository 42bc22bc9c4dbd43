#include "core/image/canvas.h"

#include <algorithm>

#include "core/formats/pose.h"
#include "core/formats/status.h"
#include "core/image/resize.h"

namespace bearings {
namespace {

constexpr int kMaxWidth = 1024, kMaxHeight = 248, kLeastSide = 32;
constexpr double kSteepestRad = Radians(80);  ///< Nearer the pole, columns crowd together.

double RowScale(double elevation_rad) { return 2 * std::tan(elevation_rad / 2); }

int RoundUp(double pixels) { return std::max(kLeastSide, 8 * static_cast<int>(std::ceil(pixels / 8 - 0.2))); }

Camera FacingAhead(Camera camera) {
  if (camera.mount) camera.mount->yaw = 0;
  return camera;
}

Direction Towards(double azimuth, double elevation) {
  return {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
          std::sin(elevation)};
}

/// What a camera sees, found by trying directions a degree apart.
struct Extent {
  double left = -kPi, right = kPi, top = -kPi, bottom = kPi;
  double pixels_per_rad = 0;  ///< The median over those directions.

  Extent(const Camera& camera, Size image, double lowest_rad, double highest_rad) {
    constexpr double kStep = Radians(1), kSmall = 1e-3;
    const Projector projector(FacingAhead(camera), image);
    std::vector<double> scales;
    for (int row = 0; row <= (highest_rad - lowest_rad) / kStep; ++row) {
      for (int column = -180; column < 180; ++column) {
        const double elevation = lowest_rad + row * kStep, azimuth = (column + 0.5) * kStep;
        const std::optional<Pixel> at = projector.Project(Towards(azimuth, elevation));
        if (!at) continue;
        left = std::max(left, azimuth + kStep / 2);
        right = std::min(right, azimuth - kStep / 2);
        top = std::max(top, elevation + kStep / 2);
        bottom = std::min(bottom, elevation - kStep / 2);
        const auto above =
            (row + column) % 4 ? std::nullopt : projector.Project(Towards(azimuth, elevation + kSmall));
        if (above) scales.push_back(std::hypot(above->x - at->x, above->y - at->y) / kSmall);
      }
    }
    if (scales.empty()) return;
    const auto low = scales.begin() + scales.size() / 8;  // A flat image is coarsest at its centre.
    std::ranges::nth_element(scales, low);
    pixels_per_rad = *low;
  }

  bool AllRound() const { return left - right > Radians(300); }

  void SetColumns(CanvasShape& shape) const {
    shape.width = std::min(kMaxWidth, RoundUp((AllRound() ? 2 * kPi : left - right) * shape.pixels_per_rad));
    // The scale may not divide the circle, if it is that of a survey whose camera did not see all round.
    shape.wraps = AllRound() && std::abs(shape.WidthRad() - 2 * kPi) < 1e-4;
    shape.centre_column =
        (shape.width - 1) / 2.0 + (AllRound() ? 0 : (left + right) / 2 * shape.pixels_per_rad);
  }
};

/// Gives each unseen pixel the source of the nearest seen one in its row, or else its column, so that the
/// edge of the picture does not look like an edge in it.
void FillUnseen(std::vector<std::optional<Pixel>>& sources, Size size) {
  const auto spread = [&](int first, int step, int count) {
    for (int i = 1; i < count; ++i) {
      if (!sources[first + i * step]) sources[first + i * step] = sources[first + (i - 1) * step];
    }
    for (int i = count - 2; i >= 0; --i) {
      if (!sources[first + i * step]) sources[first + i * step] = sources[first + (i + 1) * step];
    }
  };
  for (int x = 0; x < size.width; ++x) spread(x, size.width, size.height);
  for (int y = 0; y < size.height; ++y) spread(y * size.width, 1, size.width);
}

uint32_t WarpEntry(Pixel at, Size image) {
  constexpr int kBits = WarpTable::kFractionBits, kSteps = (1 << kBits) - 1;
  const double x = std::clamp(at.x, 0.0, image.width - 1.0), y = std::clamp(at.y, 0.0, image.height - 1.0);
  const int column = std::min<int>(x, image.width - 2), row = std::min<int>(y, image.height - 2);
  return static_cast<uint32_t>(row * image.width + column) << 2 * kBits |
         std::lround((x - column) * kSteps) << kBits | std::lround((y - row) * kSteps);
}

}  // namespace

CanvasShape CanvasShape::AtLevel(int level) const {
  const auto scale = static_cast<float>(1 << level);
  return {width >> level,
          height >> level,
          pixels_per_rad / scale,
          (centre_column + 0.5F) / scale - 0.5F,
          (horizon_row + 0.5F) / scale - 0.5F,
          wraps};
}

Direction CanvasShape::DirectionAt(double column, double row) const {
  return Towards((centre_column - column) / pixels_per_rad,
                 2 * std::atan((horizon_row - row) / pixels_per_rad / 2));
}

bool CanvasShape::IsValid() const {
  return width >= kLeastSide && width <= kMaxWidth && width % 8 == 0 && height >= kLeastSide &&
         height <= kMaxHeight && height % 8 == 0 && pixels_per_rad >= 1 && pixels_per_rad < 1e5 &&
         std::abs(centre_column) < 1e6 && std::abs(horizon_row) < 1e6 && (wraps == 0 || wraps == 1);
}

CanvasShape ShapeForSurvey(const Camera& camera, Size image) {
  CanvasShape shape;
  if (std::holds_alternative<UnknownLens>(camera.lens)) {
    // Tiny images are enlarged, since orientations measured between their own pixels are too rough.
    const double scale = std::max(1.0, std::sqrt(128.0 * 64 / (image.width * image.height)));
    shape.width = std::min(kMaxWidth, RoundUp(image.width * scale));
    shape.height = std::min(kMaxHeight, RoundUp(image.height * scale));
    shape.pixels_per_rad = shape.width / Radians(70);  // A guess, used only to suggest turns.
    shape.centre_column = (shape.width - 1) / 2.0F;
    shape.horizon_row = (shape.height - 1) / 2.0F;
    return shape;
  }
  const Extent extent(camera, image, -kSteepestRad, kSteepestRad);
  if (extent.pixels_per_rad == 0) return shape;
  const double top = RowScale(extent.top), rows = top - RowScale(extent.bottom);
  const double columns = extent.AllRound() ? 2 * kPi : extent.left - extent.right;
  const double most_pixels = extent.AllRound() ? 28'000 : 20'000;  // What a tracked frame can afford.
  shape.pixels_per_rad = std::min({extent.pixels_per_rad, std::sqrt(most_pixels / (rows * columns)),
                                   kMaxHeight / rows, kMaxWidth / columns});
  if (extent.AllRound()) shape.pixels_per_rad = RoundUp(2 * kPi * shape.pixels_per_rad) / (2 * kPi);
  extent.SetColumns(shape);
  shape.height = std::min(kMaxHeight, RoundUp(rows * shape.pixels_per_rad - 4));
  shape.horizon_row = (shape.height - 1) / 2.0 + (top - rows / 2) * shape.pixels_per_rad;
  return shape;
}

absl::StatusOr<Canvas> Canvas::Create(const Camera& camera, Size image, const CanvasShape& survey,
                                      Columns columns) {
  if (!survey.IsValid()) return Invalid("the camera sees nothing between 80° above and below the horizon");
  Canvas canvas;
  CanvasShape& shape = canvas.shape_ = survey;
  std::optional<Projector> projector;
  double excess = image.width / static_cast<double>(survey.width);
  if (!std::holds_alternative<UnknownLens>(camera.lens)) {
    const Extent extent(camera, image, std::asin(survey.DirectionAt(0, survey.height - 1)[2]),
                        std::asin(survey.DirectionAt(0, 0)[2]));
    if (extent.pixels_per_rad > 0 && columns == Columns::kAllSeen) extent.SetColumns(shape);
    excess = extent.pixels_per_rad / survey.pixels_per_rad;
  }
  const double pixels = static_cast<double>(image.width) * image.height;
  canvas.source_size_ = ShrinkToFit(image, std::min(1e6, excess > 1.4 ? pixels / (excess * excess) : pixels));
  const Size source =
      canvas.source_size_ = {std::max(2, canvas.source_size_.width), std::max(2, canvas.source_size_.height)};
  if (!std::holds_alternative<UnknownLens>(camera.lens)) projector.emplace(FacingAhead(camera), source);

  std::vector<std::optional<Pixel>> sources;
  canvas.seen_[0] = Plane(shape.size(), shape.wraps);
  for (int y = 0; y < shape.height; ++y) {
    std::fill_n(canvas.seen_[0].Row(y), PaddedCount(shape.width), 0.0F);
    for (int x = 0; x < shape.width; ++x) {
      sources.push_back(projector ? projector->Project(shape.DirectionAt(x, y))
                                  : Pixel{(x + 0.5) * source.width / shape.width - 0.5,
                                          (y + 0.5) * source.height / shape.height - 0.5});
      canvas.seen_[0].Row(y)[x] = sources.back() ? 1 : 0;
    }
  }
  if (std::ranges::count_if(sources, &std::optional<Pixel>::has_value) < 0.1 * survey.width * survey.height) {
    return Invalid(
        "the camera sees too little of what the survey's camera saw: check its lens and its mount");
  }
  FillUnseen(sources, shape.size());
  canvas.table_ = {shape.size(), shape.wraps != 0};
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < PaddedCount(shape.width); ++x) {
      canvas.table_.entries.push_back(
          WarpEntry(*sources[y * shape.width + std::min(x, shape.width - 1)], source));
    }
  }
  for (int level = 1; level < kLevels; ++level) canvas.seen_[level] = Halve(canvas.seen_[level - 1]);
  return canvas;
}

Plane Canvas::Draw(const GreyImage& image) const {
  return image.size == source_size_ ? Warp(image, table_) : Warp(Resize(image, source_size_), table_);
}

const Plane& Pyramid::Grey(int level) {
  if (!grey_[level]) grey_[level] = Halve(Grey(level - 1));
  return *grey_[level];
}

const ContrastImage& Pyramid::Contrast(int level) {
  // In grey levels: a little above what a cheap sensor's noise leaves after smoothing at each level.
  constexpr std::array<float, kLevels> kNoise = {1.5F, 1.0F, 0.8F};
  if (!contrast_[level]) contrast_[level] = LocalContrast(Grey(level), canvas_->seen(level), kNoise[level]);
  return *contrast_[level];
}

}  // namespace bearings
