#pragma once

#include <cstdint>

#include "core/features/eigenspace/kernel.h"
#include "core/features/method.h"

// What an eigenspace model keeps. Its weights and features are whitened, so distances are Mahalanobis.

namespace bearings {

class Map;

inline constexpr int kMaxComponents = 512;
/// The kernel matrix of this many views takes 64 MB, and a Kernel PCA frame reads 15 MB.
inline constexpr int kMostFittedViews = 4096;

inline constexpr char kEigenspaceHeader[] = "eigenspace/header";
inline constexpr char kEigenspaceKernelViews[] = "eigenspace/kernel_views";  ///< Those that a kernel takes.
inline constexpr char kEigenspaceMean[] = "eigenspace/mean";                 ///< Inputs x 1.
inline constexpr char kEigenspaceWeights[] = "eigenspace/weights";           ///< Inputs x components.
inline constexpr char kEigenspaceFeatures[] = "eigenspace/features";         ///< Views x components.

struct EigenspaceHeader {
  Kernel kernel;
  int32_t components = 0;
  float variance_share = 0;
  float covariance_scale = 0;  ///< 0 for the paper's literal covariance.
};

absl::StatusOr<std::unique_ptr<Method>> OpenEigenspace(const Map& map, const Sections& sections);

}  // namespace bearings
