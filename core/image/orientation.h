#pragma once

#include <string_view>

#include "core/image/grey_image.h"

namespace bearings {

/// What turns a stored picture upright: the flips, then the transposition.
struct Orientation {
  bool flip_x = false, flip_y = false, transpose = false;

  /// From the TIFF structure of an EXIF block. Upright if it is empty, damaged or has no orientation.
  static Orientation FromExif(std::string_view tiff);

  /// The upright size for a stored one, and the other way round.
  Size Apply(Size size) const { return transpose ? Size{size.height, size.width} : size; }
  GreyImage Apply(GreyImage stored) const;
};

}  // namespace bearings
