#include "client/compress.h"

#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace bearings::client {
namespace {

/// Brightness is the weighted sum of a pixel's bytes, over 256.
struct Layout {
  std::string_view name;
  int bytes;
  std::array<uint32_t, 4> weights;
};

constexpr Layout kLayouts[] = {{"mono8", 1, {256}},         {"rgb8", 3, {77, 150, 29}},
                               {"bgr8", 3, {29, 150, 77}},  {"rgba8", 4, {77, 150, 29}},
                               {"bgra8", 4, {29, 150, 77}}, {"yuyv", 2, {256}},
                               {"yuv422_yuy2", 2, {256}}};
constexpr int kLargestFactor = 64;  ///< Keeps the sums within their types.
/// Of the size that the server asks for: under 50 KB/s at 160x120 and 10 Hz, with the protocol's own bytes.
constexpr double kBitsPerPixel = 1.9;
constexpr int kLeastQuality = 40, kMostBudgetedQuality = 80;

int Factor(Size size, Size at_least) {
  int factor = std::min({size.width / std::max(at_least.width, kMinImageSide),
                         size.height / std::max(at_least.height, kMinImageSide), kLargestFactor});
  while (factor > 1 && (size.width % factor != 0 || size.height % factor != 0)) --factor;
  return std::max(factor, 1);
}

/// Adds whole rows of bytes first, which becomes vector code whatever the layout.
GreyImage Shrink(const ImageBytes& image, const Layout& layout, size_t stride, int factor) {
  GreyImage grey({image.raw_size.width / factor, image.raw_size.height / factor});
  std::vector<uint16_t> columns(static_cast<size_t>(image.raw_size.width) * layout.bytes);
  const uint32_t divisor = 256 * factor * factor;
  for (int y = 0; y < grey.size.height; ++y) {
    std::ranges::fill(columns, 0);
    for (int row = y * factor; row < (y + 1) * factor; ++row) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(image.bytes.data()) + row * stride;
      std::transform(columns.begin(), columns.end(), bytes, columns.begin(), std::plus());
    }
    const uint16_t* column = columns.data();
    for (int x = 0; x < grey.size.width; ++x) {
      uint32_t sum = divisor / 2;
      for (int i = 0; i < factor; ++i) {
        for (int byte = 0; byte < layout.bytes; ++byte) sum += layout.weights[byte] * *column++;
      }
      grey.Row(y)[x] = sum / divisor;
    }
  }
  return grey;
}

std::optional<std::string> Encode(const GreyImage& grey, int quality) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(grey.size.width, grey.size.height, TJSAMP_GRAY);
  std::string jpeg(size, '\0');
  auto* out = reinterpret_cast<unsigned char*>(jpeg.data());
  if (tjCompress2(encoder.get(), grey.pixels.data(), grey.size.width, 0, grey.size.height, TJPF_GRAY, &out,
                  &size, TJSAMP_GRAY, quality, TJFLAG_NOREALLOC) != 0) {
    return std::nullopt;
  }
  jpeg.resize(size);
  return jpeg;
}

}  // namespace

std::optional<std::string> ShrinkAndEncode(const ImageBytes& image, Size at_least, int quality) {
  const Layout* layout = std::ranges::find(kLayouts, image.raw_encoding, &Layout::name);
  const auto [width, height] = image.raw_size;
  if (layout == std::end(kLayouts) || width < 1 || height < 1 || image.raw_stride < 0) return std::nullopt;
  const size_t row_bytes = static_cast<size_t>(width) * layout->bytes;
  const size_t stride = image.raw_stride == 0 ? row_bytes : image.raw_stride;
  // Bytes to spare mean a wrong stride or size as surely as too few do.
  if (stride < row_bytes || image.bytes.size() < stride * (height - 1) + row_bytes ||
      image.bytes.size() > stride * height) {
    return std::nullopt;
  }

  const GreyImage grey = Shrink(image, *layout, stride, Factor(image.raw_size, at_least));
  const double budget_bytes = kBitsPerPixel / 8 * at_least.width * at_least.height;
  std::optional<std::string> jpeg = Encode(grey, quality);
  while (jpeg && jpeg->size() > budget_bytes && quality > kLeastQuality && quality <= kMostBudgetedQuality) {
    quality = std::max(kLeastQuality, quality - 10);
    jpeg = Encode(grey, quality);
  }
  return jpeg;
}

}  // namespace bearings::client
