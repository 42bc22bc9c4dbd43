#pragma once

#include <memory>

#include "core/features/appearance/matrix.h"

namespace bearings {

struct RiskOptions {
  double width = 0;  ///< h, of the Gaussian kernels on both positions and features.
  bool leave_one_out = false;
};

/// The conditional entropy of position x given features y, from kernel densities over the samples:
///
///   R = -(1/N) Σ_n log( Σ_m Kx(n, m) Ky(n, m) / Σ_m Ky(n, m) )
///
/// Some features are fixed when it is made, and the rest are given to each call. Unlike elsewhere, these
/// matrices have a sample in each row, so that one axis lies together in memory.
class Risk {
 public:
  virtual ~Risk() = default;

  /// Also sets the derivative of R by each of the free features' values.
  virtual double Evaluate(const Matrix& free, Matrix& gradient) const = 0;
};

/// The sums as they stand: O(N²) time and memory.
std::unique_ptr<Risk> MakeExactRisk(const Matrix& positions, const Matrix& fixed, const RiskOptions& options);

/// The sums as convolutions on a grid, by FFT: O(N + cells log cells), with some 50 cells along each axis of
/// position and feature. It takes at most kMostBinnedAxes.
std::unique_ptr<Risk> MakeBinnedRisk(const Matrix& positions, const Matrix& fixed,
                                     const RiskOptions& options);
inline constexpr int kMostBinnedAxes = 3;

/// Whichever is faster for `free` free features.
std::unique_ptr<Risk> MakeRisk(const Matrix& positions, const Matrix& fixed, int free,
                               const RiskOptions& options);

/// The logarithm of the factor that makes the kernel on positions a density.
double LogKernelNormaliser(int axes, double width);

/// -|a_m - b|² / 2 for each row m.
Eigen::ArrayXf LogKernel(const Eigen::Ref<const Matrix>& a, const Eigen::RowVectorXf& b);

/// exp, but never so small that a product of two is denormal, which is slow.
inline auto KernelFromLog(const auto& log_kernel) { return log_kernel.max(-40.f).exp(); }

}  // namespace bearings
