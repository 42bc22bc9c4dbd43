#include <Eigen/Eigenvalues>

#include "core/features/fast/appearance/sketch.h"
#include "core/features/fast/retrieval/products.h"
#include "core/features/fast/view_images.h"
#include "core/map/parallel.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

constexpr int kMostSamples = 900;
/// With fewer views for each component, the components would be single views rather than what they share.
constexpr int kViewsForAComponent = 7;

/// Patches move sideways, so what is taken from the coarse cells must be the same all along each row.
void LevelRows(const SketchShape& shape, Eigen::VectorXf& mean) {
  Eigen::Map<Eigen::MatrixXf> columns(mean.data(), shape.coarse_values() / shape.coarse.width,
                                      shape.coarse.width);
  columns.colwise() = columns.rowwise().mean().eval();
}

std::vector<float> CommonPatterns(const Eigen::MatrixXf& centred) {
  const Eigen::Index samples = centred.cols(),
                     count = std::min<Eigen::Index>(kCodeSize, samples / kViewsForAComponent);
  Eigen::MatrixXf products = Eigen::MatrixXf::Zero(samples, samples);
  products.selfadjointView<Eigen::Lower>().rankUpdate(centred.transpose());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(products);
  const Eigen::ArrayXf variances = solver.eigenvalues().tail(count).array().max(0.0F) + 1e-6F;
  std::vector<float> patterns(centred.rows() * kCodeSize);
  if (count == 0) return patterns;
  // Each is damped by the fourth root of its variance over that of the weakest.
  const Eigen::VectorXf scales = ((1 - (variances[0] / variances).pow(0.25F)) / variances).sqrt();
  Eigen::Map<Eigen::MatrixXf>(patterns.data(), kCodeSize, centred.rows()).topRows(count) =
      (centred * solver.eigenvectors().rightCols(count) * scales.asDiagonal()).transpose();
  return patterns;
}

}  // namespace

void Sketcher::Train(const ViewImages& images, Sections& sections) {
  const SketchShape shape(images.shape());
  const int count = std::min(kMostSamples, images.count());
  Eigen::MatrixXf samples(shape.values(), count);
  ParallelFor(count, [&](int i) {
    Pyramid frame = images.Draw(static_cast<int>(int64_t{i} * images.count() / count));
    std::ranges::copy(shape.Measure(frame), samples.col(i).data());
  });
  Eigen::VectorXf mean = samples.rowwise().mean();
  samples.colwise() -= mean;
  LevelRows(shape, mean);
  sections.PutArray("sketch.mean", std::vector<float>(mean.begin(), mean.end()));
  sections.PutArray("sketch.common", CommonPatterns(samples.bottomRows(shape.fine_values())));
}

}  // namespace bearings
