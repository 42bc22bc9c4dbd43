#include <Eigen/Eigenvalues>

#include "core/features/fast/retrieval/index.h"
#include "core/features/fast/view_images.h"
#include "core/map/parallel.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// Components are learnt from this many windows at most: ten for each value in a window.
constexpr int kMostSamples = 6000;

/// Windows from all over the survey and at every column, one to a column of the matrix.
Eigen::MatrixXf SampleWindows(const ViewImages& images) {
  const int width = Windows::WidthFor(images.shape());
  const std::vector<int> starts = Windows::Starts(images.shape(), width);
  const std::vector<float> zero(Windows::ValuesIn(width));
  const int views = std::min(images.count(), kMostSamples / 4);
  const int each = std::min<int>(starts.size(), kMostSamples / views);
  Eigen::MatrixXf samples(zero.size(), views * each);
  ParallelFor(views, [&](int i) {
    Pyramid frame = images.Draw(static_cast<int>(int64_t{i} * images.count() / views));
    const Windows windows(frame);
    for (int k = 0; k < each; ++k) {
      const std::vector<float> window =
          windows.Centred(starts[(i + k * starts.size() / each) % starts.size()], zero);
      samples.col(i * each + k) = Eigen::Map<const Eigen::VectorXf>(window.data(), window.size());
    }
  });
  return samples;
}

/// Each component is divided by its variance to the power 0.3. Full whitening (0.5) would make noise count as
/// much as structure, and none would leave a few broad patterns to decide everything.
std::vector<float> HalfWhitenedBasis(const Eigen::MatrixXf& centred) {
  Eigen::MatrixXf covariance = Eigen::MatrixXf::Zero(centred.rows(), centred.rows());
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(centred, 1.0F / centred.cols());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(covariance);
  const Eigen::ArrayXf variances = solver.eigenvalues().tail(kCodeSize).reverse().array().max(0.0F);
  const Eigen::VectorXf scales = (variances + 0.002F * variances[0] + 1e-9F).pow(-0.3F);
  std::vector<float> basis(centred.rows() * kCodeSize);
  Eigen::Map<Eigen::MatrixXf>(basis.data(), kCodeSize, centred.rows()) =
      scales.asDiagonal() * solver.eigenvectors().rightCols(kCodeSize).rowwise().reverse().transpose();
  return basis;
}

}  // namespace

void Index::Train(const ViewImages& images, const TrainListener& listener, Sections& sections) {
  Eigen::MatrixXf samples = SampleWindows(images);
  const Eigen::VectorXf mean_window = samples.rowwise().mean();
  samples.colwise() -= mean_window;
  std::vector<float> mean(mean_window.begin(), mean_window.end()), basis = HalfWhitenedBasis(samples);

  const auto starts = Windows::StoredStarts(images.shape(), Windows::WidthFor(images.shape()));
  std::vector<Code> codes(static_cast<size_t>(images.count()) * kCodesInView);
  ParallelFor("Describing views", listener, images.count(), [&](int view) {
    Pyramid frame = images.Draw(view);
    const Windows windows(frame);
    for (int k = 0; k < kCodesInView; ++k)
      codes[view * kCodesInView + k] = ToCode(windows.Code(starts[k], mean, basis.data()));
  });
  sections.PutArray("index.mean", std::move(mean));
  sections.PutArray("index.basis", std::move(basis));
  CodeLists::Store(codes, sections);
}

}  // namespace bearings
