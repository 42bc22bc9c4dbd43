#include "core/belief/gaussian.h"

#include <gtest/gtest.h>

#include <random>

namespace bearings {
namespace {

TEST(Gaussian, DrivingOnSpreadsAHeadingErrorSideways) {
  const Gaussian end = Compose({{0, 0, kPi / 2}, DiagonalCovariance(0, 0.1)}, {2, 0, 0});
  EXPECT_NEAR(end.pose.y, 2, 1e-12);
  EXPECT_NEAR(end.covariance[0], 0.04, 1e-12);
  EXPECT_NEAR(end.covariance[4], 0, 1e-12);
  EXPECT_NEAR(end.covariance[2], -0.02, 1e-12);
}

TEST(Gaussian, FusingWeighsByInverseVariance) {
  const Gaussian fused =
      Fuse({{0, 0, 0}, DiagonalCovariance(1, 0.2)}, {{5, 10, 0.5}, DiagonalCovariance(2, 0.1)});
  EXPECT_NEAR(fused.pose.x, 1, 1e-9);
  EXPECT_NEAR(fused.pose.y, 2, 1e-9);
  EXPECT_NEAR(fused.pose.yaw, 0.4, 1e-9);
}

TEST(Gaussian, MeasuringForEverDoesNotShrinkTheCovarianceToNothing) {
  const Gaussian measured{{}, DiagonalCovariance(0.1, 0.1)};
  Gaussian belief{{}, DiagonalCovariance(1, 1)};
  for (int i = 0; i < 1000; ++i) belief = Fuse(belief, measured);
  EXPECT_GT(LargestPositionSigma(belief.covariance), 0.05);
  EXPECT_LT(LargestPositionSigma(belief.covariance), 0.1);
}

TEST(Gaussian, HeadingsEitherSideOfAHalfTurnAverageToAHalfTurn) {
  const Gaussian a{{0, 0, kPi - 0.1}, DiagonalCovariance(1, 0.1)}, b{{0, 0, 0.1 - kPi}, a.covariance};
  EXPECT_NEAR(std::abs(Blend(a, b, 0.5).pose.yaw), kPi, 1e-9);
  EXPECT_NEAR(Blend(a, b, 0.5).covariance[8], 0.02, 1e-9);
  EXPECT_NEAR(std::abs(Fuse(a, b).pose.yaw), kPi, 1e-9);
}

TEST(Gaussian, ProbabilityNearAgreesWithSampling) {
  std::mt19937 engine(1);
  std::normal_distribution normal;
  for (const auto& [offset, sigma] :
       {std::pair(0.0, 0.1), {0.0, 0.25}, {0.3, 0.2}, {0.6, 0.15}, {0.0, 0.5}}) {
    constexpr int kSamples = 20'000;
    int near = 0;
    for (int i = 0; i < kSamples; ++i) {
      near += std::hypot(offset + sigma * normal(engine), sigma * normal(engine)) <= 0.5 &&
              std::abs(0.1 * normal(engine)) <= 0.2;
    }
    EXPECT_NEAR(ProbabilityNear({{offset, 0, 0}, DiagonalCovariance(sigma, 0.1)}, {}, 0.5, 0.2),
                1.0 * near / kSamples, 0.05)
        << offset << " " << sigma;
  }
}

}  // namespace
}  // namespace bearings
