#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "core/image/grey_image.h"

namespace bearings {

/// Limits on one image: above a 24-megapixel photograph, and a raw 4K frame with alpha.
inline constexpr int64_t kMaxImagePixels = 32 << 20;
inline constexpr size_t kMaxImageBytes = 48 << 20;
inline constexpr int kMinImageSide = 16;

/// An image as a robot or a file gives it. It borrows its bytes.
struct ImageBytes {
  std::string_view bytes;
  /// Empty for a JPEG or PNG file. Otherwise the ROS name of a raw layout: mono8, rgb8, bgr8, rgba8,
  /// bgra8, or yuyv (also spelt yuv422_yuy2).
  std::string_view raw_encoding;
  Size raw_size;
  int raw_stride = 0;  ///< Bytes from one row to the next; 0 means no padding.
};

/// The image must outlive the result.
inline ImageBytes AsBytes(const GreyImage& image) {
  return {{reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size()}, "mono8", image.size};
}

struct DecodedImage {
  GreyImage grey;  ///< The whole picture, upright, perhaps smaller than `full_size`.
  Size full_size;  ///< The upright size before any shrinking, which is what a calibration refers to.
};

struct DecodeOptions {
  /// The image is shrunk by whatever whole factor is cheap, but never below this in either direction.
  /// Zero keeps the full size.
  Size at_least;
  int64_t max_pixels = kMaxImagePixels;
};

/// Turns bytes into an upright grey image. A damaged or oversized image is an error, never a partial
/// picture. Any thread may call it.
absl::StatusOr<DecodedImage> Decode(const ImageBytes& image, const DecodeOptions& options = {});

/// A grey JPEG, for the small images that a model keeps.
std::string EncodeJpeg(const GreyImage& image, int quality);

}  // namespace bearings
