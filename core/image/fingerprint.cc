#include "core/image/fingerprint.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>

namespace bearings {

Fingerprint Fingerprint::Of(const GreyImage& image) {
  constexpr int kSamples = 4;  // Each way, in each cell.
  Fingerprint print{.hash = XXH3_64bits(image.pixels.data(), image.pixels.size())};
  std::array<int, size_t{kWidth} * kSamples> columns{};
  for (size_t i = 0; i < columns.size(); ++i)
    columns[i] = (2 * i + 1) * image.size.width / (2 * columns.size());
  for (int y = 0; y < kHeight; ++y) {
    std::array<int, kWidth> sums{};
    for (int line = y * kSamples; line < (y + 1) * kSamples; ++line) {
      const uint8_t* row = image.Row((2 * line + 1) * image.size.height / (2 * kHeight * kSamples));
      for (size_t i = 0; i < columns.size(); ++i) sums[i / kSamples] += row[columns[i]];
    }
    for (int x = 0; x < kWidth; ++x) {
      print.cells[y * kWidth + x] = (sums[x] + kSamples * kSamples / 2) / (kSamples * kSamples);
    }
  }
  return print;
}

bool Fingerprint::IsDark() const {
  // A few lamps may still shine in a dark room.
  return std::ranges::count_if(cells, [](uint8_t cell) { return cell > 14; }) < 4;
}

bool Fingerprint::IsBlank() const {
  const auto [darkest, brightest] = std::ranges::minmax(cells);
  return brightest - darkest <= 5;  // What noise alone leaves after averaging.
}

double Fingerprint::ChangeFrom(const Fingerprint& other) const {
  // The correlation of differences between neighbouring cells, so that smooth shading counts for little.
  int both = 0, ours = 0, theirs = 0, count = 0;
  for (const int step : {1, kWidth}) {
    for (size_t i = 0; i + step < cells.size(); ++i) {
      if (step == 1 && (i + 1) % kWidth == 0) continue;
      const int a = cells[i + step] - cells[i], b = other.cells[i + step] - other.cells[i];
      both += a * b;
      ours += a * a;
      theirs += b * b;
      ++count;
    }
  }
  const double noise = 16.0 * count;  // Keeps a nearly blank wall from changing with every frame.
  return 1 - (both + noise) / std::sqrt((ours + noise) * (theirs + noise));
}

}  // namespace bearings
