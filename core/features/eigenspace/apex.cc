#include "core/features/eigenspace/apex.h"

#include <cblas.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <random>

#include "core/map/training.h"

namespace bearings {
namespace {

constexpr int kMaxEpochs = 100;

/// Each output's rate is scaled by its own variance, since no one rate suits both the first and the last.
Vector Rates(const Vector& variances, int epoch, int samples) {
  return (1.5f / ((1 + epoch / 20.f) * samples * variances.array())).min(0.5f);
}

}  // namespace

Basis FitApex(Matrix samples, int components, uint64_t seed, const TrainListener& listener) {
  const int pixels = samples.rows(), count = samples.cols();
  Basis basis{.mean = samples.rowwise().mean()};
  samples.colwise() -= basis.mean;
  const float scale = samples.norm() / std::sqrt(count);  // It diverges on inputs much longer than 1.
  samples /= scale;

  std::mt19937_64 random(seed);
  Matrix forward =
      Matrix::NullaryExpr(pixels, components, [&] { return std::normal_distribution<float>()(random); });
  forward.colwise().normalize();
  Matrix lateral = Matrix::Zero(components, components);  // c_ji is at (i, j).
  Vector variances = Vector::Ones(components), outputs(components);
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);

  for (int epoch = 0, settled = false; epoch < kMaxEpochs && !settled; ++epoch) {
    const Vector rates = Rates(variances, epoch, count), before = variances;
    variances.setZero();
    std::ranges::shuffle(order, random);
    for (const int sample : order) {
      const float* x = samples.col(sample).data();
      for (int j = 0; j < components; ++j) {
        float* w = forward.col(j).data();
        auto c = lateral.col(j).head(j);
        const float y = outputs[j] = cblas_sdot(pixels, w, 1, x, 1) - c.dot(outputs.head(j));
        // An image far from all the others would otherwise overshoot.
        const float gain = std::min(rates[j], 0.5f / (y * y)) * y, kept = 1 - gain * y;
        cblas_sscal(pixels, kept, w, 1);
        cblas_saxpy(pixels, gain, x, 1, w, 1);
        c = kept * c + gain * outputs.head(j);
      }
      variances += outputs.cwiseAbs2() / count;
    }
    settled = ((variances - before).array().abs() < 0.02f * before.array()).all() &&
              lateral.cwiseAbs().maxCoeff() < 0.05f &&
              ((forward.colwise().norm().array() - 1).abs() < 0.01f).all();
    listener.progress("training the network", settled ? kMaxEpochs : epoch + 1, kMaxEpochs);
  }

  // The whole network is the linear map (I + C)⁻¹ W.
  basis.weights = lateral.triangularView<Eigen::UnitUpper>().solve<Eigen::OnTheRight>(forward);
  basis.features = scale * InnerProducts(basis.weights, samples);
  // The variance in the span of the weights, which are not quite orthonormal.
  const Matrix overlap = InnerProducts(basis.weights);
  basis.share = overlap.llt().matrixL().solve(basis.features).squaredNorm() / (scale * scale * count);
  return basis;
}

}  // namespace bearings
