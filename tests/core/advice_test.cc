#include <gtest/gtest.h>

#include "core/belief/best_turn.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

/// A robot that is in another building than its map, and so stays lost.
Ride Stranger(const TurnOptions& turn = {}) {
  static const SurveyedSite kOther = {sim::MakeWarehouse({.seed = 12}), Rooms().model};
  return {kOther, kOther.site.tour.At(2), {}, {.cameras = {kFrontCamera}, .turn = turn}};
}

TEST(Advice, ALostRobotThatFollowsItIsLocalized) {
  sim::Random random{8};
  for (int i = 0; i < 20; ++i) {
    Ride ride(Rooms(), *Rooms().site.RandomPose(random));
    ride.renderer = {Rooms().site, kFrontCamera, kImageSize, {.relighting = 1, .passers_by = 0.5, .seed = 3}};
    const Answer answer = ride.Settle();
    EXPECT_EQ(answer.state, State::kLocalized) << i;
    EXPECT_EQ(answer.advice.action, Advice::Action::kNone);
    EXPECT_EQ(ride.wrong_claims, 0);
  }
}

TEST(Advice, GivesUpAfterAFullCircleAndSaysToMove) {
  Ride ride = Stranger();
  const Answer answer = ride.Settle();
  EXPECT_EQ(answer.state, State::kUnknown);
  EXPECT_EQ(answer.reason, Reason::kLookedAllRound);
  EXPECT_EQ(answer.advice.action, Advice::Action::kMove);
  EXPECT_GE(ride.sequence, 6);
  EXPECT_LE(ride.sequence, 16);
  EXPECT_EQ(ride.Drive(15).back().advice.action, Advice::Action::kRotate);
}

TEST(Advice, TheTargetStaysFixedWhileTheRobotTurnsPastAHalfTurn) {
  Ride ride = Stranger();
  ride.robot.Turn(kPi - 0.1);
  const Advice first = ride.Look().advice;
  ASSERT_EQ(first.action, Advice::Action::kRotate);
  EXPECT_GT(first.expected_gain_bits, 0);
  for (int i = 1; i <= 5; ++i) {
    ride.robot.Drive({.rad_per_s = std::copysign(0.8, first.turn_rad)});
    const Advice advice = ride.Look().advice;
    EXPECT_NEAR(WrapAngle(*advice.target_odom_yaw - *first.target_odom_yaw), 0, 1e-9);
    EXPECT_NEAR(std::abs(advice.turn_rad), std::abs(first.turn_rad) - 0.08 * i, 0.05);
  }
}

TEST(Advice, OnlyMeasuredRotationCounts) {
  Ride ride = Stranger();
  for (int i = 0; i < 30; ++i) {
    ride.robot.Drive({});
    ASSERT_EQ(ride.Look().advice.action, Advice::Action::kRotate);
  }
}

TEST(Advice, KeepsWithinWhatTheRobotMayDo) {
  Ride ride = Stranger({.max_turn_rad = 0.3});
  EXPECT_NEAR(std::abs(ride.Look().advice.turn_rad), 0.3, 0.04);
  ASSERT_TRUE(ride.localizer.SetTurnOptions({.max_turn_rad = 0}).ok());
  EXPECT_EQ(ride.localizer.Current().advice.action, Advice::Action::kMove);
}

TEST(Advice, AFixedStepGoesRoundOnce) {
  Ride ride = Stranger({.fixed_turn_rad = Radians(30)});
  EXPECT_EQ(ride.Settle().reason, Reason::kLookedAllRound);
  EXPECT_EQ(ride.sequence, 12);
}

/// Any two views look alike, except those that face right.
class OnlyRightDiffers : public Method {
 public:
  const MethodTraits& traits() const override { return traits_; }
  std::vector<std::pair<std::string, std::string>> Details() const override { return {}; }
  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera&, Size) const override {
    return nullptr;
  }
  double Separation(int view, int) const override {
    return std::abs(Rooms().model->map().view(view).pose.yaw + kPi / 2) < 0.1 ? 50 : 0;
  }

 private:
  MethodTraits traits_;
};

TEST(Advice, TurnsToWhereTwoEqualHypothesesDifferAndExpectsOneBit) {
  const Map& map = Rooms().model->map();
  Belief belief{.elsewhere = 0, .nowhere = 0};
  for (const Place& place : {map.places().front(), map.places().back()})
    belief.hypotheses.push_back({.where = {{place.x, place.y, 0}}, .weight = 0.5});
  const std::optional<Turn> turn = BestTurn(belief, map, OnlyRightDiffers(), {Looks()}, {});
  EXPECT_NEAR(turn->angle_rad, -kPi / 2, Radians(16));
  EXPECT_NEAR(turn->expected_gain_bits, 1, 1e-9);
}

}  // namespace
}  // namespace bearings
