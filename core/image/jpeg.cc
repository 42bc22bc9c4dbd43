#include <turbojpeg.h>

#include <memory>
#include <stdexcept>

#include "core/formats/status.h"
#include "core/image/codecs.h"
#include "core/image/orientation.h"

namespace bearings {
namespace {

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

/// The TIFF structure in a JPEG's EXIF segment, if it has one.
std::string_view FindExif(std::string_view jpeg) {
  constexpr std::string_view kSignature("Exif\0\0", 6);
  constexpr uint8_t kApp1 = 0xE1, kStartOfScan = 0xDA;
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(jpeg[index]); };
  for (size_t at = 2; at + 4 <= jpeg.size() && byte(at) == 0xFF && byte(at + 1) != kStartOfScan;) {
    const size_t length = byte(at + 2) << 8 | byte(at + 3);
    const std::string_view segment = jpeg.substr(at + 4, length - 2);
    if (byte(at + 1) == kApp1 && segment.starts_with(kSignature)) return segment.substr(kSignature.size());
    at += 2 + length;
  }
  return {};
}

}  // namespace

absl::StatusOr<DecodedImage> DecodeJpeg(std::string_view bytes, const DecodeOptions& options) {
  // A handle remembers Huffman and quantisation tables, so one that was kept would decode a webcam's frame,
  // which has none, with those of another robot's.
  const Handle handle(tjInitDecompress(), tjDestroy);
  const auto damaged = [&] { return Invalid("the JPEG cannot be read: %s", tjGetErrorStr2(handle.get())); };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  Size size;
  int subsampling = 0, colours = 0;
  if (tjDecompressHeader3(handle.get(), data, bytes.size(), &size.width, &size.height, &subsampling,
                          &colours)) {
    return damaged();
  }
  RETURN_IF_ERROR(CheckImageSize(size.width, size.height, options));

  const Orientation orientation = Orientation::FromExif(FindExif(bytes));
  int factor = 8;  // Halves, quarters and eighths have vector code.
  while (factor > 1 && !CanShrink(size, factor, orientation.Apply(options.at_least))) factor /= 2;
  GreyImage grey({size.width / factor, size.height / factor});
  if (tjDecompress2(handle.get(), data, bytes.size(), grey.pixels.data(), grey.size.width, 0,
                    grey.size.height, TJPF_GRAY, TJFLAG_FASTDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS)) {
    return damaged();
  }
  return DecodedImage{orientation.Apply(std::move(grey)), orientation.Apply(size)};
}

std::string EncodeJpeg(const GreyImage& image, int quality) {
  const Handle handle(tjInitCompress(), tjDestroy);
  std::string jpeg(tjBufSize(image.size.width, image.size.height, TJSAMP_GRAY), '\0');
  auto* buffer = reinterpret_cast<unsigned char*>(jpeg.data());
  unsigned long size = jpeg.size();
  if (tjCompress2(handle.get(), image.pixels.data(), image.size.width, 0, image.size.height, TJPF_GRAY,
                  &buffer, &size, TJSAMP_GRAY, quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT)) {
    throw std::logic_error(tjGetErrorStr2(handle.get()));  // An empty image, or a quality outside 1..100.
  }
  return jpeg.substr(0, size);
}

}  // namespace bearings
