#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "core/features/appearance/matrix.h"

namespace bearings {

/// The fewest components that hold `share` of the variance, but no more than `most`. With a share of 1 that
/// is `most`, or all that the samples span.
struct ComponentCount {
  int most = 0;
  double share = 1;
};

/// y = weightsᵀ (input - mean), with the component of the largest variance first.
struct Basis {
  Vector mean;
  Matrix weights;
  Matrix features;   ///< Of the samples that it was fitted to.
  double share = 0;  ///< Of their variance that it holds.
};

/// Kernel PCA (Schölkopf, Smola and Müller) of a kernel matrix, which it centres. The basis's input is the
/// kernel between a new sample and each of these. Refuses samples that are all alike.
///
/// A few components of n samples cost O(n² components) by Lanczos; many cost O(n³).
absl::StatusOr<Basis> FitKernelPca(Matrix kernel, ComponentCount count);

/// PCA through the samples' inner products. The weights are orthonormal.
absl::StatusOr<Basis> FitPca(Matrix samples, ComponentCount count);

/// All the indices below `count`, or `most` of them, spread evenly but in step with no pattern of headings.
std::vector<int> Subsample(int count, int most);

}  // namespace bearings
