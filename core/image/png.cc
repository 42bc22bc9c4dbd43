#include <spng.h>

#include <memory>

#include "core/formats/status.h"
#include "core/image/codecs.h"
#include "core/image/orientation.h"
#include "core/image/shrinker.h"

namespace bearings {
namespace {

constexpr size_t kMaxMetadataBytes = 8
                                     << 20;  // Text and colour profiles are compressed, so could be any size.

absl::Status Check(int error) {
  return error == 0 ? absl::OkStatus() : Invalid("the PNG cannot be read: %s", spng_strerror(error));
}

}  // namespace

absl::StatusOr<DecodedImage> DecodePng(std::string_view bytes, const DecodeOptions& options) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
  spng_ctx* png = owner.get();
  spng_ihdr header{};
  RETURN_IF_ERROR(Check(spng_set_chunk_limits(png, kMaxMetadataBytes, kMaxMetadataBytes)));
  RETURN_IF_ERROR(Check(spng_set_png_buffer(png, bytes.data(), bytes.size())));
  RETURN_IF_ERROR(Check(spng_get_ihdr(png, &header)));
  RETURN_IF_ERROR(CheckImageSize(header.width, header.height, options));
  const Size size{static_cast<int>(header.width), static_cast<int>(header.height)};

  spng_exif exif{};
  const Orientation orientation =
      spng_get_exif(png, &exif) == 0 ? Orientation::FromExif({exif.data, exif.length}) : Orientation{};
  const bool grey = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth == 8;
  const int format = grey ? SPNG_FMT_G8 : SPNG_FMT_RGB8;
  const PixelLayout layout = grey ? kGreyPixels : kRgbPixels;
  Shrinker shrinker(size, layout, orientation.Apply(options.at_least));

  const size_t row_bytes = size.width * layout.bytes;
  if (header.interlace_method == SPNG_INTERLACE_NONE) {
    std::vector<uint8_t> row(row_bytes);
    RETURN_IF_ERROR(Check(spng_decode_image(png, nullptr, 0, format, SPNG_DECODE_PROGRESSIVE)));
    for (int y = 0; y < size.height; ++y) {
      if (const int error = spng_decode_row(png, row.data(), row_bytes); error != SPNG_EOI) {
        RETURN_IF_ERROR(Check(error));
      }
      shrinker.AddRow(row.data());
    }
  } else {
    std::vector<uint8_t> pixels(row_bytes * size.height);
    RETURN_IF_ERROR(Check(spng_decode_image(png, pixels.data(), pixels.size(), format, 0)));
    for (int y = 0; y < size.height; ++y) shrinker.AddRow(pixels.data() + y * row_bytes);
  }
  return DecodedImage{orientation.Apply(std::move(shrinker).Finish()), orientation.Apply(size)};
}

}  // namespace bearings
