#include <Eigen/Eigenvalues>

#include "core/features/fast/retrieval/index.h"
#include "core/map/parallel.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// Components are learnt from this many windows at most: ten for each value in a window.
constexpr int kMostSamples = 6000;

/// Windows from all over the survey and at every column, one to a column of the matrix.
Eigen::MatrixXf SampleWindows(const Canvas& canvas, std::span<const GreyImage> images) {
  const int width = Windows::WidthFor(canvas.shape());
  const std::vector<int> starts = Windows::Starts(canvas.shape(), width);
  const std::vector<float> zero(Windows::ValuesIn(width));
  const int views = std::min<int>(images.size(), kMostSamples / 4);
  const int each = std::min<int>(starts.size(), kMostSamples / views);
  Eigen::MatrixXf samples(zero.size(), views * each);
  ParallelFor(views, [&](int i) {
    Pyramid frame(canvas, images[i * images.size() / views]);
    const Windows windows(frame);
    for (int k = 0; k < each; ++k) {
      const std::vector<float> window =
          windows.Centred(starts[(i + k * starts.size() / each) % starts.size()], zero);
      samples.col(i * each + k) = Eigen::Map<const Eigen::VectorXf>(window.data(), window.size());
    }
  });
  return samples;
}

/// Each component is divided by the fourth root of its variance. Full whitening would make noise count as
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

void Index::Train(const Canvas& canvas, std::span<const GreyImage> images, const TrainListener& listener,
                  Sections& sections) {
  Eigen::MatrixXf samples = SampleWindows(canvas, images);
  const Eigen::VectorXf mean_window = samples.rowwise().mean();
  samples.colwise() -= mean_window;
  std::vector<float> mean(mean_window.begin(), mean_window.end()), basis = HalfWhitenedBasis(samples);

  const auto starts = Windows::StoredStarts(canvas.shape(), Windows::WidthFor(canvas.shape()));
  std::vector<CodeBlock> blocks((images.size() * kCodesInView + kCodesInBlock - 1) / kCodesInBlock);
  ParallelFor("Describing views", listener, static_cast<int>(images.size()), [&](int view) {
    Pyramid frame(canvas, images[view]);
    const Windows windows(frame);
    for (int k = 0; k < kCodesInView; ++k) {
      const int at = view * kCodesInView + k;
      const std::array<float, kCodeSize> code = windows.Code(starts[k], mean, basis.data());
      for (int i = 0; i < kCodeSize; ++i) {
        blocks[at / kCodesInBlock].At(at % kCodesInBlock, i) =
            static_cast<int8_t>(std::clamp(std::round(code[i] * kStoredLength), -127.0F, 127.0F));
      }
    }
  });
  sections.PutArray("index.mean", std::move(mean));
  sections.PutArray("index.basis", std::move(basis));
  sections.PutArray("index.codes", std::move(blocks));
}

}  // namespace bearings
