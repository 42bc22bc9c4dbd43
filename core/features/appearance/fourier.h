#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

struct fftw_plan_s;

namespace bearings {

/// The discrete Fourier transform of real arrays of one shape, whose last axis varies fastest.
/// This is the only code that touches FFTW, which is under the GPL. Any thread may call it.
class Fourier {
 public:
  using Spectrum = std::vector<std::complex<double>>;

  explicit Fourier(const std::vector<int>& shape);

  /// The last axis of a spectrum holds only the frequencies 0 to n / 2.
  size_t spectrum_size() const { return spectrum_size_; }

  Spectrum Forward(std::span<const double> values) const;

  /// Frequencies missing at the end are zero. Not normalised: the inverse of a forward transform is the
  /// values times their number.
  std::vector<double> Inverse(Spectrum spectrum) const;

 private:
  size_t size_ = 1, spectrum_size_;
  std::shared_ptr<fftw_plan_s> forward_, inverse_;
};

}  // namespace bearings
