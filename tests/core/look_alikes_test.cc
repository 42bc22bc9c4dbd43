#include <gtest/gtest.h>

#include "tests/core/long_run.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

SurveyedSite SurveyAisles(const sim::WarehouseOptions& options) {
  SurveyedSite aisles{sim::MakeWarehouse(options)};
  aisles.model = Survey({aisles.site, kFrontCamera, kImageSize}, sim::PlanRoute(aisles.site, 0.35),
                        {.camera = kFrontCamera});
  return aisles;
}

const SurveyedSite& IdenticalAisles() {
  static const SurveyedSite kAisles =
      SurveyAisles({.aisles = 4, .aisle_length = 10, .identical = true, .seed = 3});
  return kAisles;
}

Pose2 InAisle(int aisle, double along) {
  return {sim::kCrossAisleWidth + along, (aisle + 0.5) * sim::kAislePitch + 0.1, 0};
}

void ExpectAnOpenQuestion(const Answer& answer, const Pose2& truth) {
  EXPECT_NE(answer.state, State::kLocalized);
  const Pose2& pose = answer.estimate->map_from_robot;
  EXPECT_NEAR(pose.x, truth.x, 0.1);
  EXPECT_NEAR(std::remainder(pose.y - truth.y, sim::kAislePitch), 0, 0.1);  // In one aisle, not between two.
}

TEST(LookAlikes, AllAreInThePosteriorAndNoneIsClaimed) {
  for (int aisle = 1; aisle <= 2; ++aisle) {
    Ride ride(IdenticalAisles(), InAisle(aisle, 0.5));
    Answer answer;
    for (int i = 0; i < 40; ++i) {
      answer = ride.Look();
      ExpectAnOpenQuestion(answer, ride.truth());
      ride.robot.Drive({.m_per_s = 0.8});
    }
    EXPECT_EQ(answer.reason, Reason::kAmbiguous);
    const std::span<const Place> places = IdenticalAisles().model->map().places();
    ASSERT_GE(answer.posterior.places.size(), 2);
    EXPECT_GT(
        std::abs(places[answer.posterior.places[0].place].y - places[answer.posterior.places[1].place].y), 3);
    EXPECT_GT(answer.posterior.places[1].probability, 0.05);
  }
}

TEST(LookAlikes, AnAisleThatWasNotSurveyedIsNotTakenForOneThatWas) {
  SurveyedSite half{sim::MakeWarehouse({.aisles = 6, .seed = 8})};
  std::vector<sim::Shot> shots = sim::PlanRoute(half.site, 0.35);
  std::erase_if(shots, [](const sim::Shot& shot) { return shot.map_from_robot.y > 3 * sim::kAislePitch; });
  half.model = Survey({half.site, kFrontCamera, kImageSize}, shots, {.camera = kFrontCamera});
  for (int aisle = 0; aisle < 6; ++aisle) {
    Ride ride(half, InAisle(aisle, 0.5));
    Answer answer;
    for (int i = 0; i < 120; ++i) {
      ride.robot.Drive({.m_per_s = 0.8});
      answer = ride.Look();
    }
    EXPECT_EQ(ride.wrong_claims, 0) << aisle;
    EXPECT_EQ(answer.state == State::kLocalized, aisle < 3) << aisle;
    EXPECT_EQ(answer.posterior.nowhere > 0.5, aisle >= 3) << aisle;
  }
}

TEST(LookAlikes, ARobotThatDrivesOffTheSurveyDoesNotJumpBackIntoIt) {
  SurveyedSite part{sim::MakeRooms({.columns = 3})};
  std::vector<sim::Shot> shots = sim::PlanRoute(part.site, 0.25);
  std::erase_if(shots, [](const sim::Shot& shot) { return shot.map_from_robot.x > 9; });
  part.model = Survey({part.site, kFrontCamera, kImageSize}, shots, {.camera = kFrontCamera});
  Ride ride(part, part.site.tour.At(0));
  ASSERT_EQ(ride.Drive(20).back().state, State::kLocalized);
  while (ride.truth().x < 15) ride.Drive(1);
  EXPECT_EQ(ride.wrong_claims, 0);
}

// The doorway between the rooms is rare in this map and the same in both buildings, so it may be claimed.
TEST(LookAlikes, AnotherBuildingWithTheSameShellIsSeldomClaimed) {
  const SurveyedSite other = {sim::MakeRooms({.seed = 12}), Rooms().model};
  Ride stranger(other, other.site.tour.At(0));
  const std::vector<Answer> answers = stranger.Drive(300);
  EXPECT_LT(std::ranges::count(answers, State::kLocalized, &Answer::state), 50);
  EXPECT_EQ(answers.back().state, State::kUnknown);
}

TEST(LookAlikes, ARobotThatIsSureOfItsPoseKeepsItWhereEverythingHasBeenRestocked) {
  Ride ride(Rooms(), Rooms().site.tour.At(0));
  ASSERT_EQ(ride.Drive(80).back().state, State::kLocalized);
  ride.renderer = {sim::MakeRooms({.seed = 12}), kFrontCamera, kImageSize};
  EXPECT_GE(std::ranges::count(ride.Drive(100), State::kLocalized, &Answer::state), 80);
  EXPECT_EQ(ride.wrong_claims, 0);
}

TEST(LookAlikes, ConfidenceDoesNotCreepUpWhileParked) {
  for (const bool odometry : {true, false}) {
    Ride ride(IdenticalAisles(), InAisle(1, 2));
    ride.renderer = {IdenticalAisles().site, kFrontCamera, kImageSize, {.wobble_rad = 0}};
    std::optional<double> first;
    for (int i = 0; i < 300; ++i) {
      ride.robot.Drive({});
      const GreyImage image = ride.renderer.Render(ride.robot.Now());
      Frame frame = ride.FrameOf(image);
      if (!odometry) frame.odometry.reset();
      const double confidence = ride.Send(frame).confidence;
      ASSERT_LE(confidence, first.value_or(confidence) + 1e-3);
      first = first.value_or(confidence);
    }
    EXPECT_LT(*first, 0.9);
  }
}

TEST(LookAlikes, OnlyATrustedPriorBreaksTheTie) {
  Ride ride(IdenticalAisles(), InAisle(1, 2));
  for (const int aisle : {1, 2}) {
    ASSERT_TRUE(ride.localizer.SetPose({.map_from_robot = InAisle(aisle, 2)}).ok());
    ExpectAnOpenQuestion(ride.Look(), ride.truth());
  }
  ASSERT_TRUE(ride.localizer.SetPose({InAisle(1, 2), DiagonalCovariance(0.1, 0.05), true}).ok());
  const Answer docked = ride.Look();
  EXPECT_EQ(docked.state, State::kLocalized);
  EXPECT_LT(ride.Error(docked), 0.1);
}

TEST(LookAlikes, APriorHoldsFromWhenItIsGivenWhateverWasDrivenBefore) {
  Ride ride(IdenticalAisles(), InAisle(1, 0));
  ride.Look();
  for (int i = 0; i < 30; ++i) ride.robot.Drive({.m_per_s = 1});
  ASSERT_TRUE(ride.localizer.SetPose({ride.truth(), DiagonalCovariance(0.1, 0.05), true}).ok());
  const Answer docked = ride.Look();
  EXPECT_EQ(docked.state, State::kLocalized);
  EXPECT_LT(ride.Error(docked), 0.1);
}

TEST(LookAlikes, ARobotWithoutOdometryIsNotPlacedWhereItWasLongAgo) {
  Ride ride(IdenticalAisles(), InAisle(1, 2));
  ASSERT_TRUE(ride.localizer.SetPose({ride.truth(), DiagonalCovariance(0.1, 0.05), true}).ok());
  for (const int aisle : {1, 2}) {
    const GreyImage image = ride.renderer.Render({InAisle(aisle, 2 + 0.3 * aisle)});
    const Answer answer = ride.localizer.Process({.time_s = 10.0 * aisle, .image = AsBytes(image)});
    EXPECT_EQ(answer.state == State::kLocalized, aisle == 1);
  }
}

TEST(LookAlikes, ThePoseDoesNotFollowARackThatMoved) {
  const SurveyedSite aisles = SurveyAisles({.aisles = 2, .aisle_length = 12.5, .seed = 4});
  for (const auto& [along, across] : {std::pair(0.6, 0.0), {-0.6, 0.0}, {0.0, 0.6}, {0.0, -0.6}}) {
    sim::Site changed = aisles.site;
    ASSERT_GT(changed.Move("rack 1", along, across), 0);
    Ride ride(aisles, InAisle(0, -1.5));
    ASSERT_EQ(ride.Look().state, State::kLocalized);
    ride.renderer = {changed, kFrontCamera, kImageSize};
    double worst = 0;
    for (int i = 0; i < 150; ++i) {
      ride.robot.Drive({.m_per_s = 0.8});
      const Answer answer = ride.Look();
      if (answer.state == State::kLocalized) worst = std::max(worst, ride.Error(answer));
    }
    EXPECT_LT(worst, 0.3) << along << ", " << across;
  }
}

TEST(LookAlikes, AShortPieceOfTheLongRunHolds) {
  const LongRunResult result =
      RunLong({.aisles = 4, .aisle_length = 20, .frames = 2000, .frames_for_each_robot = 1000, .seed = 5});
  EXPECT_EQ(result.wrong_claims, 0);
  EXPECT_GE(result.localized_share, 0.95);
  EXPECT_GE(result.share_within_15_cm, 0.99);
  EXPECT_GE(result.share_in_95_percent_ellipse, 0.9);
  EXPECT_LE(result.share_in_95_percent_ellipse, 0.995);
}

}  // namespace
}  // namespace bearings
