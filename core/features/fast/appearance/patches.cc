#include "core/features/fast/appearance/patches.h"

#include <algorithm>

#include "core/features/fast/appearance/patch_kernels.h"

namespace bearings {
namespace {

constexpr int kCoarsePixels = 8;
constexpr float kByteScale = 100;

int Modulo(int value, int count) { return (value % count + count) % count; }

/// Appends the middle `grid.width` columns.
void AppendCells(const Cells& cells, Size grid, std::vector<float>& values) {
  const int count = grid.height * kChannels;
  for (int x = 0; x < grid.width; ++x) {
    const float* column =
        cells.Column(std::clamp(x + (cells.size.width - grid.width) / 2, 0, cells.size.width - 1));
    values.insert(values.end(), column, column + count);
  }
}

}  // namespace

SketchShape::SketchShape(const CanvasShape& survey)
    : width_pixels(survey.width),
      wraps(survey.wraps != 0),
      coarse{survey.width / kCoarsePixels, survey.height / kCoarsePixels} {
  // Cells of 4 pixels, or larger where a view would take more than 6 KB.
  const double cell = std::max(4.0, std::sqrt(survey.width * survey.height / 768.0));
  fine = {static_cast<int>(survey.width / cell), static_cast<int>(survey.height / cell)};
}

std::vector<float> SketchShape::Measure(Pyramid& frame) const {
  const auto widened = [&](Size grid) {
    return Size{std::max(1, grid.width * frame.shape(0).width / width_pixels), grid.height};
  };
  std::vector<float> measured;
  measured.reserve(values());
  Cells cells = OrientationCells(frame.Grey(1), frame.canvas().seen(1), widened(coarse), 4, 8.0F);
  cells.Compress(0.5F);
  AppendCells(cells, coarse, measured);
  cells = OrientationCells(frame.Grey(0), frame.canvas().seen(0), widened(fine), 8, 6.0F);
  for (size_t i = 0; i < cells.values.size(); ++i)
    cells.values[i] *= i % kChannels < kOrientations ? 1 : 0.15F;
  AppendCells(cells, fine, measured);
  return measured;
}

void SketchShape::Flatten(std::vector<float>& mean) const {
  // Patches move sideways, so what is taken from the coarse cells is the same all along each row.
  const int count = coarse.height * kChannels;
  for (int i = 0; i < count; ++i) {
    float sum = 0;
    for (int x = 0; x < coarse.width; ++x) sum += mean[x * count + i];
    for (int x = 0; x < coarse.width; ++x)
      mean[x * count + i] = std::lerp(mean[x * count + i], sum / coarse.width, 1.0F);
  }
}

std::vector<int8_t> SketchShape::Centre(std::span<const float> measured, std::span<const float> mean) {
  std::vector<int8_t> sketch(measured.size());
  for (size_t i = 0; i < sketch.size(); ++i) {
    sketch[i] = static_cast<int8_t>(std::clamp((measured[i] - mean[i]) * kByteScale, -127.0F, 127.0F));
  }
  return sketch;
}

PatchMatcher::PatchMatcher(const SketchShape& shape, std::vector<int8_t> frame)
    : shape_(shape), frame_(std::move(frame)), coarse_(Unpack(frame_, 0)) {
  const int8_t* fine = &frame_[SketchShape::Values(shape_.coarse)];
  fine_energy_ = DotProduct(fine, fine, SketchShape::Values(shape_.fine)) + 1.0F;
}

PatchMatcher::Coarse PatchMatcher::Unpack(std::span<const int8_t> sketch, int shift) const {
  const auto [width, height] = shape_.coarse;
  Coarse cells{.size = shape_.coarse, .stride = width + Coarse::kAcross};
  cells.first = (Coarse::kDown + 1) * cells.stride;
  cells.plane = 2 * cells.first + height * cells.stride + kMaxLanes;
  cells.values.resize(static_cast<size_t>(cells.plane) * kChannels);
  const int8_t* value = sketch.data();
  for (int x = 0; x < width; ++x) {
    float* column = &cells.values[cells.first + Modulo(x + shift, width)];
    for (int y = 0; y < height; ++y) {
      for (int channel = 0; channel < kChannels; ++channel)
        column[channel * cells.plane + y * cells.stride] = *value++;
    }
  }
  MeasurePatches(cells);
  return cells;
}

float PatchMatcher::RigidCosine(const int8_t* view, int shift) const {
  const int8_t* frame = &frame_[SketchShape::Values(shape_.coarse)];
  const int column = shape_.fine.height * kChannels, count = shape_.fine.width * column;
  const int offset = Modulo(shift, shape_.fine.width) * column;
  float product = 0;
  if (shape_.wraps || shift >= 0) product += DotProduct(frame + offset, view, count - offset);
  if (shape_.wraps || shift < 0) product += DotProduct(frame, view + count - offset, offset);
  return product / std::sqrt(fine_energy_ * (DotProduct(view, view, count) + 1.0F));
}

float PatchMatcher::Glance(std::span<const int8_t> view, int shift_pixels) const {
  const double shift = static_cast<double>(shift_pixels) * shape_.fine.width / shape_.width_pixels;
  return RigidCosine(&view[SketchShape::Values(shape_.coarse)], static_cast<int>(std::lround(shift)));
}

PatchMatcher::Result PatchMatcher::Compare(std::span<const int8_t> view, int shift_pixels) const {
  const int first_shift =
      shape_.wraps ? static_cast<int>(std::lround(shift_pixels / static_cast<double>(kCoarsePixels))) : 0;
  const PatchShifts patches = MatchPatches(coarse_, Unpack(view, first_shift));
  Result result{.rigid = -1, .flexible = patches.flexible};
  const double fine_pixels = static_cast<double>(shape_.width_pixels) / shape_.fine.width;
  const auto centre =
      static_cast<int>(std::lround((first_shift + patches.right) * kCoarsePixels / fine_pixels));
  for (const int shift : {centre, centre - 1, centre + 1}) {
    const float cosine = RigidCosine(&view[SketchShape::Values(shape_.coarse)], shift);
    if (cosine > result.rigid)
      result = {cosine, patches.flexible, static_cast<int>(std::lround(shift * fine_pixels))};
  }
  return result;
}

}  // namespace bearings
