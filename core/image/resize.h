#pragma once

#include "core/image/grey_image.h"

namespace bearings {

/// The whole picture at another size: averaged where it shrinks, interpolated where it grows.
GreyImage Resize(const GreyImage& image, Size size);

/// The same shape with at most about `pixels` pixels.
Size ShrinkToFit(Size size, int pixels);

}  // namespace bearings
