#include "core/features/eigenspace/spread.h"

#include <Eigen/Cholesky>

#include "core/features/appearance/neighbours.h"
#include "core/features/appearance/pca.h"
#include "core/map/map.h"

namespace bearings {
namespace {

constexpr int kMostPairs = 5000, kMostTrials = 400;

/// Of columns whose mean is zero.
Matrix CovarianceOf(const Matrix& columns) { return InnerProducts(columns.transpose()) / columns.cols(); }

Matrix Whitener(const Matrix& covariance) {
  return covariance.llt().matrixL().solve(Matrix::Identity(covariance.rows(), covariance.rows()));
}

double BestScale(const Map& map, const Matrix& whitened) {
  constexpr int kScales = 15;
  const auto scale_at = [](int step) { return std::exp2(step / 2.0 - 1); };
  const double reach = 1.05 * std::max(map.spacing(), map.info().tolerance);
  const Vector squared_lengths = whitened.colwise().squaredNorm();
  Eigen::ArrayXd log_beliefs = Eigen::ArrayXd::Zero(kScales);
  for (const int hidden : Subsample(map.view_count(), kMostTrials)) {
    const int place = map.view(hidden).place;
    std::vector<int> around = map.ViewsNear(map.view(hidden).pose, reach);
    std::erase_if(around, [&](int view) { return map.view(view).place == place; });
    if (around.empty()) continue;
    // Squared distances, but for a constant.
    Eigen::ArrayXf squared = squared_lengths - 2 * whitened.transpose() * whitened.col(hidden);
    squared(map.places()[place].views).setConstant(1e30f);
    squared -= squared.minCoeff();
    for (int step = 0; step < kScales; ++step) {
      const Eigen::ArrayXf likelihoods = (squared * static_cast<float>(-0.5 / scale_at(step))).max(-60).exp();
      log_beliefs[step] += std::log(likelihoods(around).sum() / likelihoods.sum());
    }
  }
  int best = 0;
  return log_beliefs.maxCoeff(&best) < 0 ? scale_at(best) : 1;
}

}  // namespace

Spread LiteralSpread(const Matrix& features) {
  Matrix covariance = CovarianceOf(features);
  covariance.diagonal().array() += 1e-6f * covariance.diagonal().mean();
  return {Whitener(covariance)};
}

Spread NeighbourSpread(const Map& map, const Matrix& features) {
  const std::vector<ViewPairs> kinds = NeighbouringViews(map, kMostPairs);
  Matrix covariance = Matrix::Zero(features.rows(), features.rows());
  size_t pairs = 0;
  for (const auto& [firsts, seconds] : kinds) {
    covariance +=
        CovarianceOf(features(Eigen::all, firsts) - features(Eigen::all, seconds)) / (2 * kinds.size());
    pairs += firsts.size();
  }
  // The features' own variances count as one more pair, which keeps a tiny survey's covariance invertible.
  covariance.diagonal() += features.rowwise().squaredNorm() / features.cols() / (pairs + 1);
  const Matrix whitener = Whitener(covariance);
  const double scale = BestScale(map, Product(whitener, features));
  return {whitener / std::sqrt(scale), scale};
}

}  // namespace bearings
