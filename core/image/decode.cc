#include "core/image/decode.h"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "core/formats/status.h"
#include "core/image/codecs.h"
#include "core/image/shrinker.h"

namespace bearings {
namespace {

struct RawEncoding {
  std::string_view name;
  PixelLayout layout;
};

constexpr RawEncoding kRawEncodings[] = {
    {"mono8", kGreyPixels},        {"rgb8", kRgbPixels},
    {"bgr8", {3, {29, 150, 77}}},  {"rgba8", {4, kRgbPixels.weights}},
    {"bgra8", {4, {29, 150, 77}}}, {"yuyv", {2, {256}}},
    {"yuv422_yuy2", {2, {256}}},
};

absl::StatusOr<DecodedImage> DecodeRaw(const ImageBytes& image, const DecodeOptions& options) {
  const auto* encoding = std::ranges::find(kRawEncodings, image.raw_encoding, &RawEncoding::name);
  if (encoding == std::end(kRawEncodings)) {
    return Invalid("the raw encoding '%s' is not one of mono8, rgb8, bgr8, rgba8, bgra8 and yuyv",
                   absl::CHexEscape(std::string(image.raw_encoding.substr(0, 32))));
  }
  const auto [width, height] = image.raw_size;
  RETURN_IF_ERROR(CheckImageSize(width, height, options));
  const int64_t row_bytes = int64_t{width} * encoding->layout.bytes;
  const int64_t stride = image.raw_stride == 0 ? row_bytes : image.raw_stride;
  if (stride < row_bytes) return Invalid("the row stride is %d, but a row has %d bytes", stride, row_bytes);
  // Too many bytes are refused too: they mean a wrong stride or encoding, and so a sheared picture.
  const int64_t given = std::ssize(image.bytes);
  if (given < stride * (height - 1) + row_bytes || given > stride * height) {
    return Invalid("the raw image has %d bytes, but %dx%d %s with a row stride of %d takes %d", given, width,
                   height, std::string(encoding->name), stride, stride * height);
  }
  Shrinker shrinker(image.raw_size, encoding->layout, options.at_least);
  const auto* pixels = reinterpret_cast<const uint8_t*>(image.bytes.data());
  for (int y = 0; y < height; ++y) shrinker.AddRow(pixels + y * stride);
  return DecodedImage{std::move(shrinker).Finish(), image.raw_size};
}

}  // namespace

absl::Status CheckImageSize(int64_t width, int64_t height, const DecodeOptions& options) {
  if (std::min(width, height) < kMinImageSide) {
    return Invalid("the image is %dx%d, but each side needs %d pixels or more", width, height, kMinImageSide);
  }
  const int64_t limit = std::min(options.max_pixels, kMaxImagePixels);
  if (width > limit / height) {
    return Invalid("the image is %dx%d, over the limit of %d pixels", width, height, limit);
  }
  return absl::OkStatus();
}

bool CanShrink(Size size, int factor, Size at_least) {
  return at_least != Size{} && size.width >= factor * std::max(at_least.width, kMinImageSide) &&
         size.height >= factor * std::max(at_least.height, kMinImageSide) && size.width % factor == 0 &&
         size.height % factor == 0;
}

absl::StatusOr<DecodedImage> Decode(const ImageBytes& image, const DecodeOptions& options) {
  if (image.bytes.empty()) return Invalid("the image is empty");
  if (image.bytes.size() > kMaxImageBytes) {
    return Invalid("the image has %d bytes, over the limit of %d", image.bytes.size(), kMaxImageBytes);
  }
  if (!image.raw_encoding.empty()) return DecodeRaw(image, options);
  if (image.bytes.starts_with("\xFF\xD8")) return DecodeJpeg(image.bytes, options);
  if (image.bytes.starts_with("\x89PNG")) return DecodePng(image.bytes, options);
  return Invalid("the image is neither a JPEG nor a PNG");
}

}  // namespace bearings
