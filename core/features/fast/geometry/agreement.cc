#include "core/features/fast/geometry/agreement.h"

#include <algorithm>
#include <numeric>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {
namespace {

float Ramp(float value, float from, float to) { return std::clamp((value - from) / (to - from), 0.0F, 1.0F); }

}  // namespace

double Agreement::ExplainedBeyond(const Agreement& other) const {
  float sum = 0;
  for (size_t i = 0; i < cells.size(); ++i) sum += cells[i] * (1 - other.cells[i]);
  return sum;
}

Judge::Judge(Pyramid& frame)
    : size_{frame.shape(0).width / kCellPixels, frame.shape(0).height / kCellPixels} {
  const ContrastImage& image = frame.Contrast(0);
  edges_.reserve(static_cast<size_t>(size_.width) * size_.height);
  std::vector<int32_t> squares(image.size.width);
  for (int top = 0; top < image.size.height; top += kCellPixels) {
    std::ranges::fill(squares, 0);
    for (int y = top + 1; y < top + kCellPixels; y += 2) {
      for (int x = 0; x < image.size.width; ++x) {
        const int value = image.At(x, y);
        squares[x] += value == ContrastImage::kUnseen ? 0 : value * value;
      }
    }
    for (auto cell = squares.begin(); cell != squares.end(); cell += kCellPixels) {
      // Contrast has unit variance wherever there is more than noise.
      constexpr float kFull = kCellPixels * kCellPixels / 2.0F * ContrastImage::kUnit * ContrastImage::kUnit;
      edges_.push_back(Ramp(std::accumulate(cell, cell + kCellPixels, 0) / kFull, 0.25F, 0.6F));
    }
  }
}

Agreement Judge::Rate(const Cloud& cloud, int level, Pyramid& frame, const Eye& eye) const {
  // Similarities: chance gives about 0, and the same edge in other light about 0.7.
  const float kUnlike = 0.1F, kDoubtful = 0.4F, kAlike = 0.7F, kSame = 0.75F;
  Comparison comparison;
  Compare(cloud, eye, {frame.Contrast(level), frame.shape(level)}, comparison);
  struct Tally {
    float points = 0, similarity = 0;
  };
  std::vector<Tally> tallies(edges_.size());
  const float per_cell = static_cast<float>(1 << level) / kCellPixels;
  int matched = 0;
  for (int i = 0; i < cloud.count; ++i) {
    if (comparison.energy[i] == 0) continue;
    const float similarity = comparison.product[i] / comparison.energy[i];
    matched += similarity > kSame;
    const int x = std::clamp(static_cast<int>((comparison.column[i] + 0.5F) * per_cell), 0, size_.width - 1);
    const int y = std::clamp(static_cast<int>((comparison.row[i] + 0.5F) * per_cell), 0, size_.height - 1);
    tallies[y * size_.width + x].points += 1;
    tallies[y * size_.width + x].similarity += similarity;
  }

  Agreement agreement{.matched_points = static_cast<double>(matched),
                      .cells = std::vector<float>(edges_.size())};
  for (int x = 0; x < size_.width; ++x) {
    float in_column = 0;
    for (size_t i = x; i < edges_.size(); i += size_.width) {
      const auto [points, similarity] = tallies[i];
      const float mean = similarity / (points + 0.5F), covered = points / (points + 1);
      in_column += agreement.cells[i] = Ramp(mean, kDoubtful, kAlike);
      agreement.contradicted += covered * Ramp(mean, kDoubtful, kUnlike);
      agreement.uncovered += (1 - covered) * edges_[i];
      agreement.textured += edges_[i];
    }
    agreement.explained += in_column;
    agreement.spread += std::min(1.0F, in_column / 3) / size_.width;
  }
  agreement.uncovered_share = agreement.uncovered / (agreement.textured + 1);
  agreement.textured /= edges_.size();
  return agreement;
}

}  // namespace bearings
