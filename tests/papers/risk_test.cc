#include "core/features/supervised/risk.h"

#include <gtest/gtest.h>

#include "client/sim/random.h"
#include "core/features/supervised/fit.h"

namespace bearings {
namespace {

Matrix Noise(int rows, int columns, uint64_t seed) {
  sim::Random random{seed};
  return Matrix::NullaryExpr(rows, columns, [&] { return static_cast<float>(random.Uniform(-1.7, 1.7)); });
}

double ValueOf(const Risk& risk, const Matrix& free) {
  Matrix gradient;
  return risk.Evaluate(free, gradient);
}

/// Compares a gradient with central differences along itself and along a direction at random.
void ExpectRightGradient(const auto& objective, const Matrix& at) {
  constexpr float kStep = 0.004;
  Matrix gradient, unused;
  objective.Evaluate(at, gradient);
  for (const Matrix& direction :
       {Matrix(gradient.normalized()), Matrix(Noise(at.rows(), at.cols(), 9).normalized())}) {
    const double difference = objective.Evaluate(at + kStep * direction, unused) -
                              objective.Evaluate(at - kStep * direction, unused);
    EXPECT_NEAR(difference / (2 * kStep), gradient.cwiseProduct(direction).sum(), 0.02 * gradient.norm());
  }
}

TEST(Risk, MatchesACaseWorkedOutOnPaper) {
  // Two samples, one width apart in position and two in the feature.
  const Matrix positions = Eigen::Vector2f(0, 0.5), features = Eigen::Vector2f(0, 1), none(2, 0);
  const double kx = std::exp(-0.5), ky = std::exp(-2), peak = 1 / std::sqrt(2 * kPi * 0.25);
  EXPECT_NEAR(ValueOf(*MakeExactRisk(positions, none, {0.5}), features),
              -std::log(peak * (1 + kx * ky) / (1 + ky)), 1e-6);
  EXPECT_NEAR(ValueOf(*MakeExactRisk(positions, none, {0.5, true}), features), -std::log(peak * kx), 1e-6);
}

TEST(Risk, ItsGradientMatchesFiniteDifferences) {
  for (const auto make : {MakeExactRisk, MakeBinnedRisk}) {
    for (const bool leave_one_out : {false, true}) {
      const Matrix positions = Noise(200, 1, 1);
      ExpectRightGradient(*make(positions, Noise(200, 1, 2), {0.3, leave_one_out}),
                          positions + 0.3 * Noise(200, 1, 3));
    }
  }
}

TEST(Risk, ItsGradientByUnconstrainedVectorsMatchesFiniteDifferences) {
  const Matrix samples = Noise(100, 8, 1), earlier = Noise(8, 1, 2).normalized();
  const auto risk = MakeExactRisk(samples.leftCols(2), samples * earlier, {0.4, true});
  for (const int free : {1, 3}) ExpectRightGradient(SpanRisk(samples, earlier, *risk), Noise(8, free, 3));
}

TEST(Risk, BinnedIsCloseToExact) {
  for (const int axes : {1, 2}) {
    for (const bool leave_one_out : {false, true}) {
      const Matrix positions = Noise(1000, axes, 1), none(1000, 0),
                   feature = positions.col(0) + 0.4 * Noise(1000, 1, 2);
      Matrix exact, binned;
      EXPECT_NEAR(MakeBinnedRisk(positions, none, {0.2, leave_one_out})->Evaluate(feature, binned),
                  MakeExactRisk(positions, none, {0.2, leave_one_out})->Evaluate(feature, exact), 0.01);
      EXPECT_GT(exact.normalized().cwiseProduct(binned.normalized()).sum(), 0.9);
    }
  }
}

TEST(Search, FindsTheOrthonormalDirectionsThatHoldThePosition) {
  const Matrix samples = Noise(300, 12, 1), truth = Noise(12, 2, 2).colwise().normalized(),
               positions = samples * truth;
  const SearchOptions options{.risk = {0.2, true}};
  const Matrix greedy = SearchGreedily(samples, positions, 2, false, options);
  const Matrix refined = RefineJointly(samples, positions, greedy, options);
  for (const Matrix& directions : {greedy, refined}) {
    EXPECT_TRUE(InnerProducts(directions).isIdentity(1e-4));
    EXPECT_GT(InnerProducts(directions, truth).colwise().norm().minCoeff(), 0.98);
  }
  const auto risk = MakeExactRisk(positions, Matrix(300, 0), options.risk);
  EXPECT_LE(ValueOf(*risk, samples * refined), ValueOf(*risk, samples * greedy) + 1e-5);
  EXPECT_EQ(SearchGreedily(samples, positions, 10, true, options).cols(), 2);
  EXPECT_TRUE(InnerProducts(SearchGreedily(samples, positions, 20, false, options)).isIdentity(1e-3));
}

TEST(Fit, ThePapersRecipeFitsEvenPositionsThatHaveNothingToDoWithTheImages) {
  const Examples noise{Noise(200, 60, 1), Noise(60, 1, 2)}, more_noise{Noise(200, 60, 3), Noise(60, 1, 4)};
  const Basis basis = FitFeatures(noise, 1, kPapersRecipe).value();
  const float width[] = {static_cast<float>(KernelWidth(60))};
  EXPECT_LT(HeldOutRisks(basis, noise.positions, noise, width)(0, 0), 0.4);
  EXPECT_GT(HeldOutRisks(basis, noise.positions, more_noise, width)(0, 0),
            std::log(3.4));  // Knowing nothing.
}

}  // namespace
}  // namespace bearings
