#include <gtest/gtest.h>

#include "core/belief/frame_order.h"
#include "core/belief/looks.h"
#include "core/belief/motion.h"
#include "core/belief/odometer.h"
#include "core/belief/update.h"

namespace bearings {
namespace {

constexpr Covariance kTight = DiagonalCovariance(0.1, 0.05);

/// Places 10 m apart along x, each with a given likelihood ratio.
class Places : public Evidence {
 public:
  explicit Places(std::vector<double> ratios) : ratios_(std::move(ratios)) {}

  Matches Search() override {
    ++searches;
    Matches result;
    for (size_t i = 0; i < ratios_.size(); ++i) result.matches.push_back(At(i, 1.0 / ratios_.size()));
    return result;
  }
  Matches Check(const Pose2& pose, const Covariance&) override { return {{At(std::lround(pose.x / 10), 1)}}; }

  int searches = 0;

 private:
  Match At(int place, double share) const {
    return {{10.0 * place, 0, 0}, kTight, place, share, std::log(ratios_[place])};
  }

  std::vector<double> ratios_;
};

void Observe(std::vector<double> ratios, Belief& belief, double novelty = 1, double margin = 0) {
  Places evidence(std::move(ratios));
  Update(evidence, {.has_geometry = true, .look_alike_margin = margin}, {.novelty = novelty}, belief);
}

double Total(const Belief& belief) {
  double total = belief.elsewhere + belief.unlisted + belief.nowhere;
  for (const Hypothesis& hypothesis : belief.hypotheses) total += hypothesis.weight;
  return total;
}

TEST(Belief, TwoFramesMultiplyAsOnPaper) {
  Belief belief;  // 0.3 for each of three places, and 0.1 for nowhere.
  Observe({4, 2, 1}, belief);
  Observe({1, 5, 2}, belief);
  // 1.2, 3.0, 0.6 and 0.1, over 4.9.
  ASSERT_EQ(belief.hypotheses.size(), 3);
  EXPECT_EQ(belief.hypotheses[0].view, 1);
  EXPECT_NEAR(belief.hypotheses[0].weight, 3.0 / 4.9, 1e-9);
  EXPECT_NEAR(belief.hypotheses[1].weight, 1.2 / 4.9, 1e-9);
  EXPECT_NEAR(belief.nowhere, 0.1 / 4.9, 1e-9);
}

TEST(Belief, TwoHalfNewFramesAreOneNewFrame) {
  Belief once, twice;
  Observe({9, 1}, once);
  Observe({9, 1}, twice, 0.5);
  Observe({9, 1}, twice, 0.5);
  EXPECT_NEAR(twice.hypotheses[0].weight, once.hypotheses[0].weight, 1e-9);
}

TEST(Belief, ASmallSteadyDifferenceBetweenLookAlikesDoesNotAddUp) {
  Belief belief;
  for (int i = 0; i < 200; ++i) Observe({150, 100}, belief, 1, 0.7);
  EXPECT_NEAR(belief.hypotheses[0].weight, 0.6, 1e-6);
}

TEST(Belief, FramesThatFitNowhereMoveItOutOfTheMap) {
  Belief belief;
  for (int i = 0; i < 5; ++i) Observe({0.1, 0.1}, belief);
  EXPECT_GT(belief.nowhere, 0.99);
}

TEST(Belief, APoseThatFitsAndHasNoRivalNeedsNoSearch) {
  Belief belief;
  Observe({1e6, 1e-3}, belief);
  MayHaveBeenCarried(1, belief);
  Places fits({1e3, 1}), fails({1e-3, 1});
  EXPECT_FALSE(Update(fits, {.has_geometry = true}, {}, belief).searched);
  EXPECT_EQ(fits.searches, 0);
  MayHaveBeenCarried(1, belief);
  EXPECT_TRUE(Update(fails, {.has_geometry = true}, {}, belief).searched);
}

TEST(Belief, AFullTurnLeavesItUnchanged) {
  Belief belief;
  Observe({4, 2, 1}, belief);
  const Belief before = belief;
  for (int i = 0; i < 12; ++i) Move({.yaw = kPi / 6}, {}, belief);
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(
        Whitener(kTight).SquaredDistance(belief.hypotheses[i].where.pose, before.hypotheses[i].where.pose), 0,
        1e-12);
    EXPECT_EQ(belief.hypotheses[i].weight, before.hypotheses[i].weight);
  }
}

TEST(Belief, EveryStepKeepsTheTotalAtOne) {
  Belief belief;
  Observe({4, 2, 1, 7, 3}, belief);
  MayHaveBeenCarried(0.7, belief);
  EXPECT_NEAR(Total(belief), 1, 1e-12);
  MayHaveTurned(1, belief);
  EXPECT_NEAR(Total(belief), 1, 1e-12);
  belief.Prune(2);
  EXPECT_EQ(belief.hypotheses.size(), 2);
  EXPECT_NEAR(Total(belief), 1, 1e-12);
}

TEST(Looks, AHeadingIsNewUntilSeenAndAgainAfterMovingOn) {
  Looks looks;
  EXPECT_EQ(looks.Novelty(3.1, 1), 1);
  looks.Add(3.1, 1);
  EXPECT_EQ(looks.Novelty(3.1, 1), 0);
  EXPECT_LT(looks.Novelty(-3.1, 1), 0.15);
  EXPECT_EQ(looks.Novelty(0, 1), 1);
  looks.Fade(0.25);
  EXPECT_NEAR(looks.Novelty(3.1, 1), 0.25, 1e-6);
}

TEST(Odometer, BelievesAFastVehicleAfterAFewSteps) {
  Odometer odometer;
  Odometer::Reading reading;
  for (int i = 0; i < 8; ++i) reading = odometer.Read({{1 + 2.0 * i, 0, 0}}, 0.1 * i, {});
  ASSERT_TRUE(reading.step);
  EXPECT_NEAR(reading.step->motion.x, 2, 1e-9);
}

TEST(Odometer, ANewEpochIsNeitherAStepNorAFault) {
  Odometer odometer;
  odometer.Read({{50, 0, 0}, 0}, 0, {});
  const Odometer::Reading reading = odometer.Read({{0, 0, 0}, 1}, 0.1, {});
  EXPECT_FALSE(reading.step);
  EXPECT_FALSE(reading.invalid);
}

TEST(Odometer, RefusesAJumpBetweenReadingsWithOneTime) {
  Odometer odometer;
  odometer.Read({{1, 0, 0}}, 5, {});
  EXPECT_TRUE(odometer.Read({{2.5, 0, 0}}, 5, {}).invalid);
}

TEST(FrameOrder, ACounterThatIsStuckDoesNotStopTheStream) {
  FrameOrder order;
  for (int i = 0; i < 4; ++i) order.Admit({.sequence = 7, .time_s = i});
  for (int i = 4; i < 200; ++i)
    ASSERT_EQ(order.Admit({.sequence = 7, .time_s = i}), FrameOrder::Verdict::kNext);
}

}  // namespace
}  // namespace bearings
