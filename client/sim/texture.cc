#include "client/sim/texture.h"

#include "core/image/grey_image.h"

namespace bearings::sim {
namespace {

GreyImage HalveColumns(const GreyImage& image) {
  const auto [width, height] = image.size;
  GreyImage half({(width + 1) / 2, height});
  for (int y = 0; y < height; ++y) {
    const uint8_t* in = image.Row(y);
    uint8_t* out = half.Row(y);
    out[half.size.width - 1] = in[width - 1];
    // Rounding up and down in turn keeps the mean shade from creeping.
    for (int x = 0; x < width / 2; ++x) out[x] = (in[2 * x] + in[2 * x + 1] + (y & 1)) / 2;
  }
  return half;
}

GreyImage HalveRows(const GreyImage& image) {
  const auto [width, height] = image.size;
  GreyImage half({width, (height + 1) / 2});
  for (int y = 0; y < half.size.height; ++y) {
    const uint8_t *lower = image.Row(2 * y), *upper = image.Row(std::min(2 * y + 1, height - 1));
    uint8_t* out = half.Row(y);
    for (int x = 0; x < width; ++x) out[x] = (lower[x] + upper[x] + (x & 1)) / 2;
  }
  return half;
}

}  // namespace

Texture::Texture(const Sheet& sheet) : twice_texels_per_m2_(2 * sheet.texels_per_m() * sheet.texels_per_m()) {
  GreyImage widest({sheet.columns(), sheet.rows()});
  std::ranges::transform(sheet.shades(), widest.pixels.begin(),
                         [](float shade) { return ToGrey(shade * 255); });
  texels_.reserve(4 * (sheet.columns() + kLevels) * static_cast<size_t>(sheet.rows() + kLevels));
  for (int up = 0; up < kLevels; ++up, widest = HalveRows(widest)) {
    GreyImage image = widest;
    for (int across = 0; across < kLevels; ++across, image = HalveColumns(image)) {
      levels_[up * kLevels + across] = {
          .start = texels_.size(),
          .columns = image.size.width,
          .columns_per_m = static_cast<float>(sheet.texels_per_m() / (1 << across)),
          .rows_per_m = static_cast<float>(sheet.texels_per_m() / (1 << up)),
          .last_column = image.size.width - 1.f,
          .last_row = image.size.height - 1.f};
      texels_.insert(texels_.end(), image.pixels.begin(), image.pixels.end());
    }
  }
  // Sample reads one row and one column past the last, with a weight of zero.
  texels_.resize(texels_.size() + sheet.columns() + 1);
}

}  // namespace bearings::sim
