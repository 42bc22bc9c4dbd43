#include "core/features/supervised/row_spectra.h"

#include <algorithm>

#include "core/features/appearance/fourier.h"
#include "core/formats/pose.h"

namespace bearings {
namespace {

constexpr int kWidth = kPanoramaSize.width, kRows = kPanoramaSize.height;

const Fourier& RowFourier() {
  static const Fourier kFourier({kWidth});
  return kFourier;
}

/// The square root of the gradient's length in the blurred logarithm of the image; indexed by (x, y).
Eigen::ArrayXXf Edges(const GreyImage& panorama) {
  constexpr int kMargin = 3;  // Two for the blur, and one for the gradient.
  static const Eigen::ArrayXf kLogarithm = (Eigen::ArrayXf::LinSpaced(256, 0, 1) + 0.05f).log();
  Eigen::ArrayXXf padded(kWidth + 2 * kMargin, kRows + 2 * kMargin);
  for (int y = 0; y < padded.cols(); ++y) {
    const uint8_t* row = panorama.Row(std::clamp(y - kMargin, 0, kRows - 1));
    for (int x = 0; x < padded.rows(); ++x) padded(x, y) = kLogarithm[row[(x - kMargin) & (kWidth - 1)]];
  }
  // The binomial filter 1 4 6 4 1 has a deviation of one pixel.
  const auto binomial = [](const auto& at) -> Eigen::ArrayXXf {
    return at(0) + at(4) + 4 * (at(1) + at(3)) + 6 * at(2);
  };
  const Eigen::ArrayXXf across = binomial([&](int shift) { return padded.middleRows(shift, kWidth + 2); });
  const Eigen::ArrayXXf blurred = binomial([&](int shift) { return across.middleCols(shift, kRows + 2); });
  const auto at = [&](int x, int y) { return blurred.block(x, y, kWidth, kRows); };
  return ((at(2, 1) - at(0, 1)).square() + (at(1, 2) - at(1, 0)).square()).sqrt().sqrt();
}

}  // namespace

Vector RowSpectra(const GreyImage& panorama) {
  Eigen::ArrayXXd edges = Edges(panorama).cast<double>();
  edges -= edges.mean();
  Vector spectra(kSpectraSize);
  for (int y = 0; y < kRows; ++y) {
    const Fourier::Spectrum row = RowFourier().Forward({edges.col(y).data(), kWidth});
    for (int k = 0; k < kHeadingFrequencies; ++k) {
      // Each frequency but 0 also stands for its negative.
      const std::complex<double> value = row[k] * (k == 0 ? 1 : std::numbers::sqrt2);
      spectra[2 * k * kRows + y] = value.real();
      spectra[(2 * k + 1) * kRows + y] = value.imag();
    }
  }
  return spectra.normalized();
}

Vector Magnitudes(const Eigen::Ref<const Vector>& spectra) {
  Vector magnitudes(kMagnitudesSize);
  for (int k = 0; k < kPlaceFrequencies; ++k) {
    const auto real = spectra.segment<kRows>(2 * k * kRows),
               imaginary = spectra.segment<kRows>((2 * k + 1) * kRows);
    magnitudes.segment<kRows>(k * kRows) = (real.cwiseAbs2() + imaginary.cwiseAbs2()).cwiseSqrt();
  }
  return magnitudes;
}

BestShift Align(const Eigen::Ref<const Vector>& frame, const Eigen::Ref<const Vector>& view) {
  Fourier::Spectrum cross(RowFourier().spectrum_size());
  for (int k = 0; k < kHeadingFrequencies; ++k) {
    const auto a = frame.segment<2 * kRows>(2 * k * kRows), b = view.segment<2 * kRows>(2 * k * kRows);
    const double imaginary = a.tail<kRows>().dot(b.head<kRows>()) - a.head<kRows>().dot(b.tail<kRows>());
    cross[k] = std::complex<double>(a.dot(b), imaginary) * (k == 0 ? 1 : 0.5);
  }
  const std::vector<double> correlations = RowFourier().Inverse(std::move(cross));
  const int peak = std::ranges::max_element(correlations) - correlations.begin();
  const double left = correlations[(peak + kWidth - 1) % kWidth], right = correlations[(peak + 1) % kWidth];
  const double curvature = 2 * correlations[peak] - left - right;
  const double column = peak + (curvature > 0 ? (right - left) / (2 * curvature) : 0);
  // Columns run clockwise, so a turn to the left moves the scene to later ones.
  return {static_cast<float>(correlations[peak]), static_cast<float>(WrapAngle(2 * kPi * column / kWidth))};
}

}  // namespace bearings
