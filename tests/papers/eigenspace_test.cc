#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/renderer.h"
#include "core/features/appearance/pca.h"
#include "core/features/eigenspace/apex.h"
#include "core/features/eigenspace/byte_products.h"
#include "core/features/eigenspace/kernel.h"
#include "core/features/eigenspace/spread.h"
#include "core/map/training.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

std::vector<uint8_t> RoomPatches(int count, uint64_t seed) {
  const sim::Site site = sim::MakeRooms();
  const sim::Renderer renderer(site, {}, kPatchSize);
  std::vector<uint8_t> patches;
  for (const sim::Shot& shot : sim::PlanScatter(site, count, seed)) {
    std::ranges::copy(renderer.Render(shot).pixels, std::back_inserter(patches));
  }
  return patches;
}

/// The sign of a component is arbitrary.
float GapUpToSigns(const Matrix& a, const Matrix& b) {
  return (a.cwiseAbs() - b.cwiseAbs()).cwiseAbs().maxCoeff();
}

TEST(Pca, MatchesACaseWorkedOutOnPaper) {
  // A cross about (1, 1) with arms of 2 and 1: the variances are 2 and 1/2, so the first axis holds 80%.
  Matrix samples(2, 4);
  samples << 3, -1, 1, 1, 1, 1, 2, 0;
  const Basis first = FitPca(samples, {.most = 9, .share = 0.6}).value();
  EXPECT_NEAR(first.share, 0.8, 1e-5);
  EXPECT_LT(GapUpToSigns(first.weights, Eigen::Vector2f(1, 0)), 1e-5);
  EXPECT_LT(GapUpToSigns(first.features, Eigen::RowVector4f(2, 2, 0, 0)), 1e-5);

  // From the first sample, the squared Mahalanobis distance is 16/2 to the second and 4/2 + 1/(1/2) to the
  // third.
  const Basis both = FitPca(samples, {.most = 9, .share = 0.9}).value();
  const Matrix whitened = LiteralSpread(both.features).whitener * both.features;
  EXPECT_NEAR((whitened.col(0) - whitened.col(1)).squaredNorm(), 8, 1e-3);
  EXPECT_NEAR((whitened.col(0) - whitened.col(2)).squaredNorm(), 4, 1e-3);
}

TEST(Pca, LanczosFindsWhatTheDenseSolverDoes) {
  const Matrix samples = PatchMatrix(RoomPatches(400, 1));
  const Basis few = FitPca(samples, {.most = 6}).value(), all = FitPca(samples, {.most = 400}).value();
  EXPECT_LT(GapUpToSigns(few.features, all.features.topRows(6)), 0.01);
  EXPECT_TRUE(InnerProducts(few.weights).isIdentity(1e-3));

  const Basis most = FitPca(samples, {.most = 400, .share = 0.8}).value();
  EXPECT_GE(most.share, 0.8);
  EXPECT_LT(all.features.topRows(most.weights.cols() - 1).squaredNorm() / all.features.squaredNorm(), 0.8);
}

TEST(Pca, KeepsNoMoreComponentsThanTheSamplesSpan) {
  const Matrix three = PatchMatrix(RoomPatches(3, 1));
  const Basis basis = FitPca(three.replicate(1, 150), {.most = 20}).value();
  EXPECT_EQ(basis.weights.cols(), 2);
  EXPECT_TRUE(basis.weights.allFinite());
  EXPECT_THAT(FitPca(three.col(0).replicate(1, 150), {.most = 20}), IsRefusedWith("all alike"));
}

TEST(KernelPca, WithALinearKernelIsPca) {
  const std::vector<uint8_t> patches = RoomPatches(80, 1), query = RoomPatches(1, 2);
  Kernel kernel{Kernel::kLinear};
  const Basis dual = FitKernelPca(FitKernel(kernel, patches), {.most = 8}).value();
  const Basis primal = FitPca(PatchMatrix(patches), {.most = 8}).value();
  EXPECT_LT(GapUpToSigns(dual.weights.transpose() * (KernelMap(kernel, patches)(query) - dual.mean),
                         primal.weights.transpose() * (PatchMatrix(query) - primal.mean)),
            0.01);
}

TEST(KernelPca, ProjectsASurveyImageOntoItsOwnFeatures) {
  const std::vector<uint8_t> patches = RoomPatches(80, 1);
  for (const Kernel::Kind kind : {Kernel::kRbf, Kernel::kQuadratic, Kernel::kCubic}) {
    Kernel kernel{kind};
    const Basis basis = FitKernelPca(FitKernel(kernel, patches), {.most = 8}).value();
    const Vector features =
        basis.weights.transpose() * (KernelMap(kernel, patches)(Patch(patches, 7)) - basis.mean);
    EXPECT_TRUE(features.isApprox(basis.features.col(7), 0.01)) << kind;
  }
}

TEST(Apex, CapturesTheVarianceThatPcaDoes) {
  const Matrix samples = PatchMatrix(RoomPatches(200, 1));
  const Basis exact = FitPca(samples, {.most = 10}).value(), learnt = FitApex(samples, 10, 1, {});
  EXPECT_NEAR(learnt.share, exact.share, 0.005);
  EXPECT_GT(std::abs(learnt.weights.col(0).dot(exact.weights.col(0))), 0.99);
}

TEST(ByteProducts, MatchThePlainLoopOnEveryVectorTarget) {
  constexpr int kLength = 3601, kRows = 3;
  sim::Random random{1};
  std::vector<uint8_t> query(kLength, 255), rows(kLength * kRows, 255);
  for (size_t i = kLength; i < rows.size(); ++i) rows[i] = random.Bits();
  for (int i = 0; i < kLength; i += 3) query[i] = random.Bits();
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    int32_t products[kRows];
    ByteProducts(query, rows, products);
    for (int row = 0; row < kRows; ++row) {
      EXPECT_EQ(products[row], std::inner_product(query.begin(), query.end(), &rows[row * kLength], 0))
          << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace bearings
