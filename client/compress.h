#pragma once

#include <optional>
#include <string>

#include "core/image/decode.h"

namespace bearings::client {

/// A raw image as a grey JPEG, shrunk by the largest whole factor that keeps its exact shape and at least
/// `at_least`. Nothing if it is not a raw image with a valid layout: the server can say what is wrong.
/// A `quality` of up to 80 falls, as far as 40, until there are under 2 bits for each pixel of `at_least`.
std::optional<std::string> ShrinkAndEncode(const ImageBytes& image, Size at_least, int quality);

}  // namespace bearings::client
