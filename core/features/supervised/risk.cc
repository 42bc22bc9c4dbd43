#include "core/features/supervised/risk.h"

#include "core/formats/pose.h"

namespace bearings {
namespace {

class ExactRisk final : public Risk {
 public:
  ExactRisk(const Matrix& positions, const Matrix& fixed, const RiskOptions& options)
      : width_(options.width),
        log_normaliser_(LogKernelNormaliser(positions.cols(), options.width)),
        position_kernel_(positions.rows(), positions.rows()),
        fixed_log_kernel_(positions.rows(), positions.rows()) {
    const Matrix x = positions / width_, y = fixed / width_;
    for (int n = 0; n < x.rows(); ++n) {
      position_kernel_.col(n) = KernelFromLog(LogKernel(x, x.row(n)));
      fixed_log_kernel_.col(n) = LogKernel(y, y.row(n));
      if (options.leave_one_out) fixed_log_kernel_(n, n) = -1e30;
    }
  }

  double Evaluate(const Matrix& free, Matrix& gradient) const override {
    const int count = free.rows();
    const Eigen::ArrayXXf u = free / width_;
    gradient.setZero(count, free.cols());
    Eigen::ArrayXf kernel(count), pull(count);
    double sum = 0;
    for (int n = 0; n < count; ++n) {
      kernel = fixed_log_kernel_.col(n);
      for (int j = 0; j < u.cols(); ++j) kernel -= 0.5f * (u.col(j) - u(n, j)).square();
      kernel = KernelFromLog(kernel - kernel.maxCoeff());
      const float marginal = kernel.sum(), joint = (kernel * position_kernel_.col(n)).sum();
      sum += std::log(static_cast<double>(joint) / marginal);
      kernel *= position_kernel_.col(n) * (1 / joint) - 1 / marginal;  // The paper's M(n, m).
      for (int j = 0; j < u.cols(); ++j) {
        pull = kernel * (u(n, j) - u.col(j));
        gradient.col(j) -= pull.matrix();
        gradient(n, j) += pull.sum();
      }
    }
    gradient /= count * width_;
    return -sum / count - log_normaliser_;
  }

 private:
  float width_;
  double log_normaliser_;
  Eigen::ArrayXXf position_kernel_, fixed_log_kernel_;
};

}  // namespace

std::unique_ptr<Risk> MakeExactRisk(const Matrix& positions, const Matrix& fixed,
                                    const RiskOptions& options) {
  return std::make_unique<ExactRisk>(positions, fixed, options);
}

std::unique_ptr<Risk> MakeRisk(const Matrix& positions, const Matrix& fixed, int free,
                               const RiskOptions& options) {
  // Where the two cross in the benchmark, by the number of axes.
  constexpr int kLeastSamplesToBin[kMostBinnedAxes + 1] = {0, 0, 200, 900};
  const int axes = positions.cols() + fixed.cols() + free;
  const bool binned = axes <= kMostBinnedAxes && positions.rows() >= kLeastSamplesToBin[axes];
  return (binned ? MakeBinnedRisk : MakeExactRisk)(positions, fixed, options);
}

double LogKernelNormaliser(int axes, double width) { return -axes / 2.0 * std::log(2 * kPi * width * width); }

Eigen::ArrayXf LogKernel(const Eigen::Ref<const Matrix>& a, const Eigen::RowVectorXf& b) {
  Eigen::ArrayXf log_kernel = Eigen::ArrayXf::Zero(a.rows());
  for (int j = 0; j < a.cols(); ++j) log_kernel -= 0.5f * (a.col(j).array() - b[j]).square();
  return log_kernel;
}

}  // namespace bearings
