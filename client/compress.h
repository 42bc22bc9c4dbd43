#pragma once

#include <optional>
#include <string>

#include "core/image/decode.h"

namespace bearings::client {

/// A raw image as a grey JPEG, shrunk by the largest whole factor that keeps its exact shape and at least
/// `at_least`. Nothing if it is not a raw image with a valid layout: the server can say what is wrong.
std::optional<std::string> ShrinkAndEncode(const ImageBytes& image, Size at_least, int quality);

}  // namespace bearings::client
