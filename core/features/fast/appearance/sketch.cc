#include "core/features/fast/appearance/sketch.h"

#include <algorithm>
#include <numeric>

#include "core/features/fast/retrieval/products.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// Appends the middle `grid.width` columns.
void AppendCells(const Cells& cells, Size grid, std::vector<float>& values) {
  for (int x = 0; x < grid.width; ++x) {
    const float* column =
        cells.Column(std::clamp(x + (cells.size.width - grid.width) / 2, 0, cells.size.width - 1));
    values.insert(values.end(), column, column + grid.height * cells.channels());
  }
}

/// Weights the slopes, and evens out the lengths of the cells, so that a faint ridge counts beside a bold
/// one.
void EvenOut(Cells& cells) {
  constexpr float kSlopeWeight = 0.1F, kFaint = 0.5F;
  for (auto cell = cells.values.begin(); cell != cells.values.end(); cell += cells.channels()) {
    const auto end = cell + cells.channels();
    std::for_each(cell + cells.orientations, end, [&](float& slope) { slope *= kSlopeWeight; });
    const float scale = 1 / (std::sqrt(std::inner_product(cell, end, cell, 0.0F)) + kFaint);
    std::for_each(cell, end, [&](float& value) { value *= scale; });
  }
}

}  // namespace

SketchShape::SketchShape(const CanvasShape& survey)
    : width_pixels(survey.width),
      wraps(survey.wraps != 0),
      coarse{survey.width / kCoarsePixels, survey.height / kCoarsePixels} {
  // Cells of 4 pixels, or larger where a view would take more than 6 KB.
  const double cell = std::max(4.0, std::sqrt(survey.width * survey.height / 512.0));
  fine = {static_cast<int>(survey.width / cell), static_cast<int>(survey.height / cell)};
}

std::vector<float> SketchShape::Measure(Pyramid& frame) const {
  const auto widened = [&](Size grid) {
    return Size{std::max(1, grid.width * frame.shape(0).width / width_pixels), grid.height};
  };
  std::vector<float> measured;
  measured.reserve(values());
  Cells cells = OrientationCells(frame.Grey(1), frame.canvas().seen(1),
                                 {widened(coarse), kCoarseChannels - Cells::kSlopes, 7, 12.0F});
  cells.Compress(0.6F);
  AppendCells(cells, coarse, measured);
  cells = OrientationCells(frame.Grey(0), frame.canvas().seen(0),
                           {widened(fine), kFineChannels - Cells::kSlopes, 7, 5.0F});
  EvenOut(cells);
  AppendCells(cells, fine, measured);
  return measured;
}

absl::StatusOr<Sketcher> Sketcher::Open(const Sections& sections, const CanvasShape& survey) {
  Sketcher sketcher(survey);
  ASSIGN_OR_RETURN(sketcher.mean_, sections.Array<float>("sketch.mean", sketcher.shape_.values()));
  ASSIGN_OR_RETURN(sketcher.common_,
                   sections.Array<float>("sketch.common", sketcher.shape_.fine_values() * kCodeSize));
  const auto modest = [](float value) { return std::abs(value) < 1e3; };
  if (!std::ranges::all_of(sketcher.mean_, modest) || !std::ranges::all_of(sketcher.common_, modest)) {
    return Sections::Inconsistent("sketch.common");
  }
  return sketcher;
}

std::vector<int8_t> Sketcher::Sketch(Pyramid& frame) const {
  constexpr float kCoarseScale = 100, kFineScale = 250;  // To fill a byte.
  std::vector<float> values = shape_.Measure(frame);
  std::ranges::transform(values, mean_, values.begin(), std::minus());
  const std::span<float> fine = std::span(values).subspan(shape_.coarse_values());
  std::array<float, kCodeSize> code{};
  Project(fine, common_.data(), code);
  SubtractProjection(code, common_.data(), fine);

  std::vector<int8_t> sketch(values.size());
  for (size_t i = 0; i < sketch.size(); ++i) {
    sketch[i] = static_cast<int8_t>(
        std::clamp(values[i] * (i < shape_.coarse_values() ? kCoarseScale : kFineScale), -127.0F, 127.0F));
  }
  return sketch;
}

}  // namespace bearings
