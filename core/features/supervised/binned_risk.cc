#include "core/features/appearance/fourier.h"
#include "core/features/supervised/risk.h"
#include "core/formats/pose.h"

namespace bearings {
namespace {

// Lengths are in cells.
constexpr double kCellsPerWidth = 1.5;
/// Sharing a point between two cells and reading it back blurs by a variance of 1/3, which the kernel leaves
/// out.
constexpr double kVariance = kCellsPerWidth * kCellsPerWidth - 1.0 / 3;
/// The grid is periodic, so its ends need a gap that the kernel does not cross.
constexpr int kGap = 8;
/// The density at a sample with no other nearby is the FFT's rounding error; this keeps it positive.
constexpr double kLeastDensity = 1e-10;

/// As heavy in all as the exact kernel, whose peak is 1.
double KernelAt(int offset) {
  return kCellsPerWidth / std::sqrt(kVariance) * std::exp(-offset * offset / (2 * kVariance));
}

/// Points shared linearly among the corners of their cells.
class Grid {
 public:
  explicit Grid(const Eigen::ArrayXXd& points)
      : shares_(points - points.floor()), first_cells_(points.rows()) {
    for (int axis = 0; axis < points.cols(); ++axis) {
      const Eigen::ArrayXi cells =
          (points.col(axis).floor() - std::floor(points.col(axis).minCoeff())).cast<int>();
      const int length = (cells.maxCoeff() + kGap + 8) / 8 * 8;  // FFTW likes small factors.
      shape_.push_back(length);
      for (int n = 0; n < cells.size(); ++n) first_cells_[n] = first_cells_[n] * length + cells[n];
      size_ *= length;
    }
  }

  const std::vector<int>& shape() const { return shape_; }

  /// The points, with these masses, convolved with the kernel.
  std::vector<double> Smooth(const Eigen::ArrayXd& masses, const Fourier& fourier) const {
    std::vector<double> field(size_);
    for (int n = 0; n < masses.size(); ++n) {
      ForEachCorner(n, -1, [&](size_t cell, double share) { field[cell] += share * masses[n]; });
    }
    Fourier::Spectrum spectrum = fourier.Forward(field);
    Eigen::ArrayXd gains = Eigen::ArrayXd::Constant(1, 1.0 / size_);
    for (size_t axis = 0; axis < shape_.size(); ++axis) {
      const int length = shape_[axis], kept = axis + 1 == shape_.size() ? length / 2 + 1 : length;
      const Eigen::ArrayXd angles = Eigen::ArrayXd::LinSpaced(kept, 0, 2 * kPi * (kept - 1) / length);
      Eigen::ArrayXd along = Eigen::ArrayXd::Constant(kept, KernelAt(0));
      for (int offset = 1; offset < kGap; ++offset) along += 2 * KernelAt(offset) * (offset * angles).cos();
      gains = (along.matrix() * gains.matrix().transpose()).eval().reshaped();
    }
    for (size_t i = 0; i < spectrum.size(); ++i) spectrum[i] *= gains[i];
    return fourier.Inverse(std::move(spectrum));
  }

  /// The field at point n, or its slope along an axis unless that is -1.
  double Read(const std::vector<double>& field, int n, int slope_axis) const {
    double value = 0;
    ForEachCorner(n, slope_axis, [&](size_t cell, double share) { value += share * field[cell]; });
    return value;
  }

  /// What a point of unit mass adds to the field at itself, or the derivative of that along an axis.
  double Own(int n, int slope_axis) const {
    static const double kCentre = KernelAt(0), kDrop = 2 * (KernelAt(0) - KernelAt(1));
    double value = 1;
    for (int axis = 0; axis < shares_.cols(); ++axis) {
      const double share = shares_(n, axis);
      value *= axis == slope_axis ? -kDrop * (1 - 2 * share) : kCentre - kDrop * share * (1 - share);
    }
    return value;
  }

 private:
  void ForEachCorner(int n, int slope_axis, const auto& visit) const {
    const int axes = shape_.size();
    for (int corner = 0; corner < 1 << axes; ++corner) {
      size_t offset = 0;
      double share = 1;
      for (int axis = 0; axis < axes; ++axis) {
        const int upper = corner >> axis & 1;
        offset = offset * shape_[axis] + upper;
        share *= axis == slope_axis ? 2 * upper - 1 : upper ? shares_(n, axis) : 1 - shares_(n, axis);
      }
      visit(first_cells_[n] + offset, share);
    }
  }

  Eigen::ArrayXXd shares_;
  std::vector<size_t> first_cells_;
  std::vector<int> shape_;
  size_t size_ = 1;
};

/// The mean log density of the points at themselves, and its derivative by their last axes. That is the
/// derivative of the binned sum itself, so a line search finds the two consistent.
double MeanLogDensity(const Eigen::ArrayXXd& points, bool leave_one_out, Matrix& gradient) {
  const int count = points.rows();
  const Grid grid(points);
  const Fourier fourier(grid.shape());
  const std::vector<double> field = grid.Smooth(Eigen::ArrayXd::Ones(count), fourier);
  Eigen::ArrayXd densities(count);
  for (int n = 0; n < count; ++n) {
    densities[n] = std::max(0.0, grid.Read(field, n, -1) - leave_one_out * grid.Own(n, -1)) + kLeastDensity;
  }
  // A point moves its own density, and that of the others in proportion to this field.
  const std::vector<double> influence = grid.Smooth(densities.inverse(), fourier);
  for (int j = 0; j < gradient.cols(); ++j) {
    const int axis = points.cols() - gradient.cols() + j;
    for (int n = 0; n < count; ++n) {
      const double own_slope = grid.Read(field, n, axis) - leave_one_out * grid.Own(n, axis);
      gradient(n, j) = (own_slope / densities[n] + grid.Read(influence, n, axis)) / count;
    }
  }
  return densities.log().mean();
}

class BinnedRisk final : public Risk {
 public:
  BinnedRisk(Matrix positions, Matrix fixed, const RiskOptions& options)
      : positions_(std::move(positions)), fixed_(std::move(fixed)), options_(options) {}

  double Evaluate(const Matrix& free, Matrix& gradient) const override {
    const double cells_per_unit = kCellsPerWidth / options_.width;
    Matrix all(free.rows(), positions_.cols() + fixed_.cols() + free.cols());
    all << positions_, fixed_, free;
    const Eigen::ArrayXXd points = all.cast<double>() * cells_per_unit;
    Matrix joint_gradient(free.rows(), free.cols());
    gradient.resizeLike(free);
    const double joint = MeanLogDensity(points, options_.leave_one_out, joint_gradient);
    const double marginal =
        MeanLogDensity(points.rightCols(fixed_.cols() + free.cols()), options_.leave_one_out, gradient);
    gradient = (gradient - joint_gradient) * cells_per_unit;
    return marginal - joint - LogKernelNormaliser(positions_.cols(), options_.width);
  }

 private:
  Matrix positions_, fixed_;
  RiskOptions options_;
};

}  // namespace

std::unique_ptr<Risk> MakeBinnedRisk(const Matrix& positions, const Matrix& fixed,
                                     const RiskOptions& options) {
  return std::make_unique<BinnedRisk>(positions, fixed, options);
}

}  // namespace bearings
