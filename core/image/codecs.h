#pragma once

#include "core/image/decode.h"

// The parts of Decode. Other code includes decode.h.

namespace bearings {

absl::StatusOr<DecodedImage> DecodeJpeg(std::string_view bytes, const DecodeOptions& options);
absl::StatusOr<DecodedImage> DecodePng(std::string_view bytes, const DecodeOptions& options);

/// Refuses a size that is out of range, before any memory is set aside for it.
absl::Status CheckImageSize(int64_t width, int64_t height, const DecodeOptions& options);

/// Whether `size` shrinks by `factor` with no pixel left over, which would shift the calibration, and
/// stays as large as `at_least`.
bool CanShrink(Size size, int factor, Size at_least);

}  // namespace bearings
