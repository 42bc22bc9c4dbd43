#include "core/features/eigenspace/kernel.h"

#include "core/features/appearance/pca.h"
#include "core/features/eigenspace/byte_products.h"
#include "core/map/median.h"

namespace bearings {
namespace {

constexpr int kWhite = 255;

Vector Products(std::span<const uint8_t> patch, std::span<const uint8_t> others) {
  Eigen::VectorXi products(others.size() / kPatchPixels);
  ByteProducts(patch, others, {products.data(), static_cast<size_t>(products.size())});
  return products.cast<float>() / (kWhite * kWhite);
}

/// Turns one patch's inner products with others into the kernel.
void Apply(const Kernel& kernel, float squared_length, const Vector& others_squared_lengths,
           Eigen::Ref<Vector> products) {
  auto values = products.array();
  if (kernel.kind == Kernel::kRbf) {
    const auto squared_distances = (others_squared_lengths.array() + squared_length - 2 * values).max(0);
    values = (squared_distances * (-0.5f / kernel.median_squared_distance)).exp();
  } else if (kernel.kind == Kernel::kQuadratic) {
    values = (values / kPatchPixels + 1).square();
  } else if (kernel.kind == Kernel::kCubic) {
    values = (values / kPatchPixels + 1).cube();
  }
}

}  // namespace

Matrix FitKernel(Kernel& kernel, std::span<const uint8_t> patches) {
  constexpr int kSampled = 500;
  constexpr float kRounding = 0.01;  // Pairs nearer than this are copies, and would make the width zero.
  Matrix values = InnerProducts(PatchMatrix(patches));
  const Vector squared_lengths = values.diagonal();
  const std::vector<int> sample = Subsample(values.cols(), kSampled);
  std::vector<float> squared_distances;
  for (const int a : sample) {
    for (const int b : sample) {
      const float squared = squared_lengths[a] + squared_lengths[b] - 2 * values(b, a);
      if (a < b && squared > kRounding) squared_distances.push_back(squared);
    }
  }
  kernel.median_squared_distance =
      squared_distances.empty() ? kPatchPixels : Median(std::move(squared_distances));
  for (int i = 0; i < values.cols(); ++i) Apply(kernel, squared_lengths[i], squared_lengths, values.col(i));
  return values;
}

KernelMap::KernelMap(const Kernel& kernel, std::vector<uint8_t> stored)
    : kernel_(kernel), stored_(std::move(stored)), squared_lengths_(stored_.size() / kPatchPixels) {
  for (int i = 0; i < squared_lengths_.size(); ++i)
    squared_lengths_[i] = Products(Patch(stored_, i), Patch(stored_, i))[0];
}

Vector KernelMap::operator()(std::span<const uint8_t> patch) const {
  if (kernel_.kind == Kernel::kNone) return PatchMatrix(patch);
  Vector values = Products(patch, stored_);
  Apply(kernel_, Products(patch, patch)[0], squared_lengths_, values);
  return values;
}

}  // namespace bearings
