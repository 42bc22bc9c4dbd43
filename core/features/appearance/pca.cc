#include "core/features/appearance/pca.h"

#include <Spectra/SymEigsSolver.h>
#include <cblas.h>
#include <lapacke.h>

#include <algorithm>
#include <numbers>

#include "core/formats/status.h"

namespace bearings {
namespace {

/// In single precision, an eigenvalue this much smaller than the first is rounding.
constexpr double kRankTolerance = 1e-5;
constexpr int kFirstGuess = 40;

/// The largest first.
struct Eigenpairs {
  Vector values;
  Matrix vectors;
};

/// What Spectra asks of a matrix.
struct SymmetricProduct {
  using Scalar = float;
  const Matrix& matrix;

  Eigen::Index rows() const { return matrix.rows(); }
  Eigen::Index cols() const { return matrix.cols(); }
  void perform_op(const float* in, float* out) const {
    cblas_ssymv(CblasColMajor, CblasLower, rows(), 1, matrix.data(), rows(), in, 1, 0, out, 1);
  }
};

/// At least `count` of them.
absl::StatusOr<Eigenpairs> LeadingEigenpairs(const Matrix& symmetric, int count) {
  const int size = symmetric.rows();
  if (count < size / 8) {
    SymmetricProduct product{symmetric};
    Spectra::SymEigsSolver<SymmetricProduct> solver(product, count, 2 * count + 20);
    solver.init();
    solver.compute(Spectra::SortRule::LargestAlge, 100, 1e-4);
    // Lanczos can break down on a matrix of low rank.
    if (solver.info() == Spectra::CompInfo::Successful && solver.eigenvalues().allFinite()) {
      return Eigenpairs{solver.eigenvalues(), solver.eigenvectors()};
    }
  }
  Eigenpairs all{Vector(size), symmetric};
  if (LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'L', size, all.vectors.data(), size, all.values.data()) != 0) {
    return absl::InternalError("the eigenvalues did not converge");
  }
  all.values.reverseInPlace();
  all.vectors.rowwise().reverseInPlace();
  return all;
}

}  // namespace

absl::StatusOr<Basis> FitKernelPca(Matrix kernel, ComponentCount count) {
  Basis basis{.mean = kernel.cast<double>().colwise().mean().cast<float>()};
  const double uncentred_total = kernel.trace();
  kernel.colwise() -= basis.mean;
  kernel.rowwise() -= (basis.mean.array() - basis.mean.mean()).matrix().transpose();
  const double total = kernel.trace();
  if (!(total > 1e-5 * uncentred_total && total > 1e-6 * kernel.rows())) {
    return Invalid("the survey's images are all alike, so there is nothing to learn from them");
  }

  const int most = std::min<int>(count.most, kernel.rows() - 1);
  Eigenpairs pairs;
  int kept = 0;
  for (int asked = count.share < 1 ? std::min(most, kFirstGuess) : most;;) {
    ASSIGN_OR_RETURN(pairs, LeadingEigenpairs(kernel, asked));
    const int found = std::min<int>(most, pairs.values.size());
    for (kept = 0, basis.share = 0; kept < found && basis.share < count.share; ++kept) {
      if (pairs.values[kept] < kRankTolerance * pairs.values[0]) break;
      basis.share += pairs.values[kept] / total;
    }
    if (kept < found || kept == most || basis.share >= count.share) break;
    // Later eigenvalues are smaller, so at least this many are missing.
    const double missing = (count.share - basis.share) * total / pairs.values[kept - 1];
    asked = std::min<double>(most, 1.25 * kept + 2 * missing + 1);
  }

  // With weights that add up to zero, subtracting the mean is all the centring that a new sample needs.
  Matrix vectors = pairs.vectors.leftCols(kept);
  vectors.rowwise() -= vectors.colwise().mean();
  const Vector lengths = pairs.values.head(kept).cwiseSqrt();
  basis.weights = vectors * lengths.cwiseInverse().asDiagonal();
  basis.features = lengths.asDiagonal() * vectors.transpose();
  return basis;
}

absl::StatusOr<Basis> FitPca(Matrix samples, ComponentCount count) {
  const Vector mean = samples.rowwise().mean();
  samples.colwise() -= mean;
  ASSIGN_OR_RETURN(Basis basis, FitKernelPca(InnerProducts(samples), count));
  basis.mean = mean;
  basis.weights = Product(samples, basis.weights);
  return basis;
}

std::vector<int> Subsample(int count, int most) {
  std::vector<int> indices(std::min(count, most));
  for (int64_t i = 0; i < std::ssize(indices); ++i) {
    const int begin = i * count / indices.size(), end = (i + 1) * count / indices.size();
    indices[i] = begin + static_cast<int>(std::fmod(i * std::numbers::phi, 1) * (end - begin));
  }
  return indices;
}

}  // namespace bearings
