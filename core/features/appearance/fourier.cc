#include "core/features/appearance/fourier.h"

#include <fftw3.h>

#include <mutex>

namespace bearings {
namespace {

/// Making and destroying plans is not thread-safe; executing them is.
std::mutex planner_mutex;

void Destroy(fftw_plan plan) {
  const std::lock_guard lock(planner_mutex);
  fftw_destroy_plan(plan);
}

fftw_complex* AsFftw(Fourier::Spectrum& spectrum) { return reinterpret_cast<fftw_complex*>(spectrum.data()); }

}  // namespace

Fourier::Fourier(const std::vector<int>& shape) {
  // A plan holds for arrays that are aligned like the first, and FFTW tells alignments apart modulo 16 bytes.
  static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
  for (const int length : shape) size_ *= length;
  spectrum_size_ = size_ / shape.back() * (shape.back() / 2 + 1);
  std::vector<double> values(size_);
  Spectrum spectrum(spectrum_size_);
  // Estimated plans are the same in every run, so training gives the same bytes.
  const std::lock_guard lock(planner_mutex);
  forward_.reset(
      fftw_plan_dft_r2c(shape.size(), shape.data(), values.data(), AsFftw(spectrum), FFTW_ESTIMATE), Destroy);
  inverse_.reset(
      fftw_plan_dft_c2r(shape.size(), shape.data(), AsFftw(spectrum), values.data(), FFTW_ESTIMATE), Destroy);
}

Fourier::Spectrum Fourier::Forward(std::span<const double> values) const {
  std::vector<double> aligned(values.begin(), values.end());
  aligned.resize(size_);
  Spectrum spectrum(spectrum_size_);
  fftw_execute_dft_r2c(forward_.get(), aligned.data(), AsFftw(spectrum));
  return spectrum;
}

std::vector<double> Fourier::Inverse(Spectrum spectrum) const {
  spectrum.resize(spectrum_size_);
  std::vector<double> values(size_);
  fftw_execute_dft_c2r(inverse_.get(), AsFftw(spectrum), values.data());
  return values;
}

}  // namespace bearings
