#include "core/features/supervised/search.h"

#include <lbfgs.h>

#include <Eigen/Cholesky>

namespace bearings {
namespace {

/// A feature that lowers the risk by less than this, in nats, is not worth having.
constexpr double kLeastGain = 1e-3;

/// BFGS, in the limited-memory form with a memory as long as a usual search. Returns the basis reached.
Matrix Minimise(const SpanRisk& objective, const Matrix& start, int steps) {
  struct Problem {
    const SpanRisk& objective;
    Eigen::Index rows, columns;
  } problem{objective, start.rows(), start.cols()};
  const auto evaluate = [](void* instance, const double* x, double* slope, int, double) {
    const auto& [objective, rows, columns] = *static_cast<Problem*>(instance);
    Matrix gradient;
    const double risk = objective.Evaluate(Eigen::MatrixXd::Map(x, rows, columns).cast<float>(), gradient);
    Eigen::MatrixXd::Map(slope, rows, columns) = gradient.cast<double>();
    return risk;
  };
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = 30;
  parameters.max_iterations = steps;
  parameters.max_linesearch = 10;
  Eigen::MatrixXd vectors = start.cast<double>();
  // Whether it converges, runs out of steps or stalls on rounding, it leaves its best point.
  lbfgs(vectors.size(), vectors.data(), nullptr, evaluate, nullptr, &problem, &parameters);
  return objective.Basis(vectors.allFinite() ? vectors.cast<float>() : start);
}

}  // namespace

Matrix SpanRisk::InComplement(const Matrix& vectors) const {
  return vectors - earlier_ * (earlier_.transpose() * vectors);
}

Matrix SpanRisk::Basis(const Matrix& vectors) const {
  const Matrix free = InComplement(vectors);
  return InnerProducts(free).llt().matrixU().solve<Eigen::OnTheRight>(free);
}

double SpanRisk::Evaluate(const Matrix& vectors, Matrix& gradient) const {
  // V = W U. The kernel is round, so the risk depends on the span alone: dR/dV = (I - W Wᵀ) dR/dW U⁻ᵀ.
  const Matrix basis = Basis(vectors);
  Matrix by_feature;
  const double risk = risk_.Evaluate(samples_ * basis, by_feature);
  Matrix by_direction = InComplement(samples_.transpose() * by_feature);
  by_direction -= basis * (basis.transpose() * by_direction);
  gradient =
      InnerProducts(vectors, basis).triangularView<Eigen::Lower>().solve<Eigen::OnTheRight>(by_direction);
  return risk;
}

Matrix SearchGreedily(const Matrix& samples, const Matrix& positions, int most, bool stop_early,
                      const SearchOptions& options) {
  const int count = samples.rows();
  const Matrix correlations = InnerProducts(samples, positions), none(count, 0);
  Matrix directions(samples.cols(), 0), unused;
  for (double risk_so_far = INFINITY; directions.cols() < std::min<int>(most, samples.cols());) {
    const Matrix earlier = samples * directions;
    const std::unique_ptr<Risk> risk = MakeRisk(positions, options.joint ? earlier : none, 1, options.risk);
    const SpanRisk objective(samples, directions, *risk);

    // If earlier features hold all the correlation, the principal axis that they hold least of stands in.
    Eigen::Index freest = 0;
    directions.rowwise().squaredNorm().minCoeff(&freest);
    Matrix start = Vector::Unit(samples.cols(), freest);
    double least = INFINITY;
    for (const auto& correlation : correlations.colwise()) {
      const float held = (directions.transpose() * correlation).squaredNorm();
      if (held >= 0.999f * correlation.squaredNorm()) continue;
      if (const double value = objective.Evaluate(correlation, unused); value < least) {
        least = value;
        start = correlation;
      }
    }
    const Matrix direction = Minimise(objective, objective.Basis(start), options.steps);

    if (stop_early) {
      const double with_it =
          MakeRisk(positions, earlier, 1, options.risk)->Evaluate(samples * direction, unused);
      if (with_it > risk_so_far - kLeastGain) break;
      risk_so_far = with_it;
    }
    directions.conservativeResize(Eigen::NoChange, directions.cols() + 1);
    directions.rightCols(1) = direction;
  }
  return directions;
}

Matrix RefineJointly(const Matrix& samples, const Matrix& positions, const Matrix& directions,
                     const SearchOptions& options) {
  const Matrix no_directions(samples.cols(), 0);
  const std::unique_ptr<Risk> risk =
      MakeRisk(positions, Matrix(samples.rows(), 0), directions.cols(), options.risk);
  return Minimise(SpanRisk(samples, no_directions, *risk), directions, options.steps);
}

}  // namespace bearings
