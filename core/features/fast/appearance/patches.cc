#include "core/features/fast/appearance/patches.h"

#include <algorithm>

#include "core/features/fast/appearance/patch_kernels.h"

namespace bearings {
namespace {

constexpr int kCoarsePixels = SketchShape::kCoarsePixels;

int Modulo(int value, int count) { return (value % count + count) % count; }

}  // namespace

PatchMatcher::PatchMatcher(const SketchShape& shape, std::vector<int8_t> frame)
    : shape_(shape), frame_(std::move(frame)), coarse_(Unpack(frame_, 0)) {
  const int8_t* fine = &frame_[shape_.coarse_values()];
  fine_energy_ = DotProduct(fine, fine, shape_.fine_values()) + 1.0F;
}

PatchMatcher::Coarse PatchMatcher::Unpack(std::span<const int8_t> sketch, int shift) const {
  const auto [width, height] = shape_.coarse;
  Coarse cells{.size = shape_.coarse, .stride = width + Coarse::kAcross};
  cells.first = (Coarse::kDown + 1) * cells.stride;
  cells.plane = 2 * cells.first + height * cells.stride + kMaxLanes;
  cells.values.resize(static_cast<size_t>(cells.plane) * SketchShape::kCoarseChannels);
  const int8_t* value = sketch.data();
  for (int x = 0; x < width; ++x) {
    float* column = &cells.values[cells.first + Modulo(x + shift, width)];
    for (int y = 0; y < height; ++y) {
      for (int channel = 0; channel < SketchShape::kCoarseChannels; ++channel)
        column[channel * cells.plane + y * cells.stride] = *value++;
    }
  }
  MeasurePatches(cells);
  return cells;
}

float PatchMatcher::RigidCosine(const int8_t* view, int shift) const {
  const int8_t* frame = &frame_[shape_.coarse_values()];
  const int column = shape_.fine.height * SketchShape::kFineChannels, count = shape_.fine.width * column;
  const int offset = Modulo(shift, shape_.fine.width) * column;
  float product = 0;
  if (shape_.wraps || shift >= 0) product += DotProduct(frame + offset, view, count - offset);
  if (shape_.wraps || shift < 0) product += DotProduct(frame, view + count - offset, offset);
  return product / std::sqrt(fine_energy_ * (DotProduct(view, view, count) + 1.0F));
}

float PatchMatcher::Glance(std::span<const int8_t> view, int shift_pixels) const {
  const double shift = static_cast<double>(shift_pixels) * shape_.fine.width / shape_.width_pixels;
  return RigidCosine(&view[shape_.coarse_values()], static_cast<int>(std::lround(shift)));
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
    const float cosine = RigidCosine(&view[shape_.coarse_values()], shift);
    if (cosine > result.rigid)
      result = {cosine, patches.flexible, static_cast<int>(std::lround(shift * fine_pixels))};
  }
  return result;
}

}  // namespace bearings
