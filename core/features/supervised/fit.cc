#include "core/features/supervised/fit.h"

#include "core/formats/status.h"
#include "core/map/median.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

constexpr float kWidths[] = {0.035, 0.05, 0.07, 0.1, 0.14, 0.2, 0.28, 0.4, 0.57, 0.8};

Matrix FeaturesInRows(const Basis& basis, const Matrix& inputs) {
  return InnerProducts(inputs.colwise() - basis.mean, basis.weights);
}

struct Fold {
  absl::Status status;
  Matrix risks;
  Matrix fitted, held_out;  ///< Features, in rows.
};

Fold RunFold(const Examples& examples, std::span<const int> folds, int fold, int most, const Recipe& recipe) {
  std::vector<int> rows[2];
  for (int i = 0; i < std::ssize(folds); ++i) rows[folds[i] == fold].push_back(i);
  const Examples train{examples.inputs(Eigen::all, rows[0]), examples.positions(rows[0], Eigen::all)};
  const Examples test{examples.inputs(Eigen::all, rows[1]), examples.positions(rows[1], Eigen::all)};
  const absl::StatusOr<Basis> basis = FitFeatures(train, most, recipe);
  if (!basis.ok()) return {basis.status()};
  return {.risks = HeldOutRisks(*basis, train.positions, test, kWidths),
          .fitted = basis->features.transpose(),
          .held_out = FeaturesInRows(*basis, test.inputs)};
}

}  // namespace

double KernelWidth(int samples) { return std::pow(samples, -2.0 / 7); }

absl::StatusOr<Basis> FitFeatures(const Examples& examples, int count, const Recipe& recipe) {
  const int samples = examples.inputs.cols();
  ASSIGN_OR_RETURN(Basis basis, FitPca(examples.inputs, {.most = samples}));
  Eigen::ArrayXf variances = basis.features.rowwise().squaredNorm() / samples;
  if (recipe.shrink) variances = (variances + variances.maxCoeff()) / 2;
  const Vector scales = variances.rsqrt();
  const Matrix sphered = (scales.asDiagonal() * basis.features).transpose();

  SearchOptions search = recipe.search;
  search.risk.width = KernelWidth(samples);
  Matrix directions = Matrix::Identity(scales.size(), std::min<int>(count, scales.size()));
  if (recipe.supervised)
    directions = SearchGreedily(sphered, examples.positions, count, recipe.stop_early, search);
  if (recipe.refine) directions = RefineJointly(sphered, examples.positions, directions, search);
  return Basis{.mean = std::move(basis.mean),
               .weights = Product(basis.weights, scales.asDiagonal() * directions),
               .features = Product(sphered, directions).transpose()};
}

Matrix HeldOutRisks(const Basis& basis, const Matrix& positions, const Examples& test,
                    std::span<const float> widths) {
  const float width = KernelWidth(positions.rows());
  const Matrix x = positions / width, y = basis.features.transpose(),
               test_y = FeaturesInRows(basis, test.inputs);
  Matrix risks = Matrix::Zero(y.cols(), widths.size());
  for (int n = 0; n < test_y.rows(); ++n) {
    const Eigen::ArrayXf position_kernel = KernelFromLog(LogKernel(x, test.positions.row(n) / width));
    Eigen::ArrayXf log_kernel = Eigen::ArrayXf::Zero(y.rows());
    for (int j = 0; j < y.cols(); ++j) {
      log_kernel += LogKernel(y.col(j), test_y.row(n).col(j));
      log_kernel -= log_kernel.maxCoeff();
      for (int i = 0; i < std::ssize(widths); ++i) {
        const Eigen::ArrayXf kernel = KernelFromLog(log_kernel / (widths[i] * widths[i]));
        risks(j, i) -= std::log((kernel * position_kernel).sum() / kernel.sum());
      }
    }
  }
  return risks.array() / test_y.rows() - LogKernelNormaliser(positions.cols(), width);
}

absl::StatusOr<Validated> CrossValidate(const Examples& examples, std::span<const int> folds, int least,
                                        int most, const Recipe& recipe, const TrainListener& listener) {
  std::vector<Fold> results(kFolds);
  ParallelFor("cross-validating", listener, kFolds,
              [&](int fold) { results[fold] = RunFold(examples, folds, fold, most, recipe); });
  for (const Fold& fold : results) {
    RETURN_IF_ERROR(fold.status);
    most = std::min<int>(most, fold.risks.rows());
  }
  least = std::min(least, most);
  Matrix risks = Matrix::Zero(most - least + 1, std::size(kWidths));
  for (const Fold& fold : results) risks += fold.risks.middleRows(least - 1, risks.rows()) / kFolds;
  int row = 0, column = 0;
  const float risk = risks.minCoeff(&row, &column);
  Validated best{.count = least + row, .width = kWidths[column], .risk = risk};

  std::vector<float> gaps;
  for (const Fold& fold : results) {
    for (const auto& features : fold.held_out.rowwise()) {
      gaps.push_back(
          std::sqrt(-2 * LogKernel(fold.fitted.leftCols(best.count), features.head(best.count)).maxCoeff()));
    }
  }
  best.usual_gap = Quantile(std::move(gaps), 0.9) / best.width;
  return best;
}

}  // namespace bearings
