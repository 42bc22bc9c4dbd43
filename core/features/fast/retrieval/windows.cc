#include "core/features/fast/retrieval/windows.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bearings {

int Windows::WidthFor(const CanvasShape& survey) {
  const int columns = survey.width / kCellPixels;
  return std::clamp<int>(std::lround(columns * (survey.wraps ? 0.36 : 0.6)), 3, 16);
}

Windows::Windows(Pyramid& frame)
    : cells_(OrientationCells(frame.Grey(1), frame.canvas().seen(1),
                              {{frame.shape(0).width / kCellPixels, kRows}, kOrientations})),
      wraps_(frame.shape(0).wraps != 0) {
  cells_.Compress(0.2F);
}

std::vector<int> Windows::Starts(const CanvasShape& shape, int width) {
  const int columns = shape.width / kCellPixels;
  if (!shape.wraps && columns < width) return {(columns - width) / 2};
  std::vector<int> starts(shape.wraps ? columns : columns - width + 1);
  std::iota(starts.begin(), starts.end(), 0);
  return starts;
}

std::array<int, 3> Windows::StoredStarts(const CanvasShape& shape, int width) {
  const int columns = shape.width / kCellPixels, middle = (columns - width) / 2;
  if (shape.wraps) return {middle - columns / 3, middle, middle + columns / 3};
  return {0, middle, columns - width};
}

double Windows::Azimuth(const CanvasShape& shape, int start, int width) {
  return (shape.centre_column + 0.5 - (start + width / 2.0) * kCellPixels) / shape.pixels_per_rad;
}

std::vector<float> Windows::Centred(int start, std::span<const float> mean) const {
  const int per_column = ValuesIn(1), columns = cells_.size.width;
  std::vector<float> window(mean.size());
  for (size_t first = 0; first < mean.size(); first += per_column, ++start) {
    const int column = wraps_ ? (start % columns + columns) % columns : start;
    if (column < 0 || column >= columns) continue;
    const float* values = cells_.Column(column);
    for (int i = 0; i < per_column; ++i) window[first + i] = values[i] - mean[first + i];
  }
  return window;
}

std::array<float, kCodeSize> Windows::Code(int start, std::span<const float> mean, const float* basis) const {
  std::array<float, kCodeSize> code{};
  Project(Centred(start, mean), basis, code);
  const float length = std::sqrt(std::inner_product(code.begin(), code.end(), code.begin(), 1e-12F));
  for (float& value : code) value /= length;
  return code;
}

}  // namespace bearings
