#include "core/image/orientation.h"

#include <libexif/exif-data.h>

#include <memory>
#include <string>

namespace bearings {

Orientation Orientation::FromExif(std::string_view tiff) {
  if (tiff.empty()) return {};
  const std::string block = std::string("Exif\0\0", 6).append(tiff);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return {};
  const int code = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return {.flip_x = code == 2 || code == 3 || code == 7 || code == 8,
          .flip_y = code == 3 || code == 4 || code == 6 || code == 7,
          .transpose = code >= 5 && code <= 8};
}

GreyImage Orientation::Apply(GreyImage stored) const {
  if (!flip_x && !flip_y && !transpose) return stored;
  const auto [width, height] = stored.size;
  GreyImage upright(Apply(stored.size));
  for (int y = 0; y < height; ++y) {
    const uint8_t* row = stored.Row(flip_y ? height - 1 - y : y);
    for (int x = 0; x < width; ++x) {
      (transpose ? upright.Row(x)[y] : upright.Row(y)[x]) = row[flip_x ? width - 1 - x : x];
    }
  }
  return upright;
}

}  // namespace bearings
