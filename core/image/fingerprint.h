#pragma once

#include <array>
#include <cstdint>

#include "core/image/grey_image.h"

namespace bearings {

/// A 16x12 summary of a frame, for telling whether it shows anything, and whether it shows anything new.
struct Fingerprint {
  static constexpr int kWidth = 16, kHeight = 12;

  uint64_t hash = 0;  ///< Of every pixel. A live camera never gives the same twice.
  std::array<uint8_t, size_t{kWidth} * kHeight> cells{};

  /// The image must be at least 16x12.
  static Fingerprint Of(const GreyImage& image);

  bool IsDark() const;
  bool IsBlank() const;

  /// 0 for the same picture at any exposure and through sensor noise; about 1 for an unrelated one.
  double ChangeFrom(const Fingerprint& other) const;
};

}  // namespace bearings
