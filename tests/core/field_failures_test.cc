// The ways in which localizers fail in the field, each played out in the simulator.

#include <gtest/gtest.h>

#include "core/belief/gaussian.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

int CountLocalized(const std::vector<Answer>& answers) {
  return static_cast<int>(std::ranges::count(answers, State::kLocalized, &Answer::state));
}

/// A robot that is localized and under way.
class InTheField : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(ride_.Drive(10).back().state, State::kLocalized); }

  /// One step along the tour, with a frame that the test changes first.
  template <typename Change>
  Answer Step(Change change) {
    ride_.robot.FollowTour();
    GreyImage image = ride_.renderer.Render(ride_.robot.Now());
    Frame frame = ride_.FrameOf(image);
    change(frame, image);
    return ride_.Send(frame);
  }

  const sim::Site& site_ = Rooms().site;
  Ride ride_{Rooms(), site_.tour.At(0)};
};

TEST_F(InTheField, ACarriedRobotDropsItsClaimAndFindsItselfAgain) {
  sim::Random random{1};
  for (int i = 0; i < 8; ++i) {
    const uint32_t jumps = ride_.localizer.Current().jumps;
    const Pose2 before = ride_.truth();
    while (Distance(ride_.truth(), before) < 2) ride_.robot.CarryTo(site_.tour.RandomPose(random));
    ride_.Drive(1);
    ride_.wrong_claims = 0;  // The first frame may still carry the old claim.
    const Answer found = ride_.Drive(10).back();
    EXPECT_EQ(ride_.wrong_claims, 0);
    EXPECT_EQ(found.state, State::kLocalized);
    EXPECT_GT(found.jumps, jumps);
  }
}

TEST_F(InTheField, ACoveredLensCoastsOnOdometry) {
  ride_.renderer = {site_, kFrontCamera, kImageSize, {.exposure = 0}};
  const std::vector<Answer> answers = ride_.Drive(55);
  for (size_t i = 1; i < answers.size(); ++i) {
    EXPECT_EQ(answers[i].fault, FrameFault::kDark);
    EXPECT_GT(answers[i].estimate->covariance[8], answers[i - 1].estimate->covariance[8]);
  }
  EXPECT_EQ(answers.front().state, State::kLocalized);
  EXPECT_EQ(answers.back().state, State::kCoasting);
  EXPECT_LT(ride_.Error(answers.back()), 3 * LargestPositionSigma(answers.back().estimate->covariance));
  ride_.renderer = {site_, kFrontCamera, kImageSize};
  EXPECT_EQ(ride_.Drive(3).back().state, State::kLocalized);
}

TEST_F(InTheField, AFrozenCameraIsFlaggedOnceTheRobotMoves) {
  const GreyImage frozen = ride_.renderer.Render(ride_.robot.Now());
  Answer answer;
  for (int i = 0; i < 60; ++i) {
    answer = Step([&](Frame& frame, GreyImage&) { frame.image = AsBytes(frozen); });
    ASSERT_EQ(answer.fault, FrameFault::kRepeated);
  }
  EXPECT_EQ(answer.state, State::kCoasting);
  EXPECT_EQ(ride_.wrong_claims, 0);
}

TEST(InTheFieldFromRest, AParkedRobotGetsAnAnswerWithoutMoving) {
  Ride ride(Rooms(), Rooms().site.tour.At(3));
  const Answer answer = ride.Look();
  EXPECT_EQ(answer.state, State::kLocalized);
  EXPECT_LT(ride.Error(answer), 0.05);
}

TEST(InTheFieldFromRest, AHalfTurnIsAHeadingLikeAnyOther) {
  const Pose2 spot = Rooms().site.tour.At(4);
  Ride ride(Rooms(), {spot.x, spot.y, kPi - 0.05});
  for (int i = 0; i < 10; ++i) {
    const Answer answer = ride.Look();
    ASSERT_EQ(answer.state, State::kLocalized);
    EXPECT_LT(HeadingGap(answer.estimate->map_from_robot, ride.truth()), Radians(1));
    EXPECT_LT(answer.estimate->covariance[8], std::pow(Radians(1), 2));
    ride.robot.Drive({.rad_per_s = 0.1});
  }
  EXPECT_LT(ride.truth().yaw, 0);
}

TEST_F(InTheField, TrackingHoldsWithAThirdOfTheViewCovered) {
  for (int i = 0; i < 100; ++i) {
    const Answer answer = Step([&](Frame&, GreyImage& image) {
      for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < 54; ++x) image.Row(y)[i + x] = 40 + (x / 9 + y / 25) % 3 * 60;
      }
    });
    ASSERT_EQ(answer.state, State::kLocalized) << i;
    ASSERT_LT(ride_.Error(answer), 0.1) << i;
  }
}

TEST_F(InTheField, ImagesOverruleAWrongPrior) {
  for (const bool trusted : {false, true}) {
    for (const Pose2& wrong : {site_.tour.At(site_.tour.length() / 2), Pose2{500, -300, 1}}) {
      ASSERT_TRUE(ride_.localizer.SetPose({.map_from_robot = wrong, .trusted = trusted}).ok());
      EXPECT_EQ(ride_.localizer.Current().reason, Reason::kUnconfirmed);
      EXPECT_EQ(ride_.Drive(8).back().state, State::kLocalized);
    }
  }
  EXPECT_EQ(ride_.wrong_claims, 0);
}

TEST_F(InTheField, BrokenOdometryIsFlaggedAndGivesNoWrongPose) {
  ride_.Drive(30);
  const Pose2 restarted = (*ride_.robot.Now().odom_from_robot).Inverse();
  for (const Pose2& shift :
       {restarted, Pose2{8, -3, 0}, Pose2{8, -3, 2}, Pose2{1e300, 0, 0}, Pose2{NAN, 0, 0}}) {
    const auto shifted = [&](Frame& frame, GreyImage&) {
      frame.odometry->odom_from_robot = shift * frame.odometry->odom_from_robot;
    };
    EXPECT_TRUE(Step(shifted).warnings.odometry_invalid);
    Answer answer;
    for (int i = 0; i < 5; ++i) answer = Step(shifted);
    EXPECT_EQ(answer.state, State::kLocalized);
    EXPECT_LT(ride_.Error(answer), 0.1);
  }
  EXPECT_EQ(ride_.wrong_claims, 0);
}

TEST_F(InTheField, AFrameThatComesLateChangesNothing) {
  const Answer before = ride_.localizer.Current();
  const Answer repeated = Step([](Frame& frame, GreyImage&) { frame.sequence -= 1; });
  const Answer earlier = Step([](Frame& frame, GreyImage&) { *frame.time_s -= 1; });
  for (const Answer& answer : {repeated, earlier}) {
    EXPECT_EQ(answer.fault, FrameFault::kOutOfOrder);
    EXPECT_EQ(answer.state, State::kCoasting);
    EXPECT_EQ(answer.confidence, before.confidence);
    EXPECT_EQ(answer.estimate->map_from_robot, before.estimate->map_from_robot);
  }
  EXPECT_EQ(ride_.Drive(1).back().reason, Reason::kMatched);
}

TEST_F(InTheField, TheStreamGoesOnAfterTheClockIsSetBack) {
  Answer answer;
  for (int i = 0; i < 6; ++i) answer = Step([](Frame& frame, GreyImage&) { *frame.time_s -= 3600; });
  EXPECT_EQ(answer.fault, FrameFault::kNone);
  EXPECT_EQ(answer.state, State::kLocalized);
  EXPECT_LT(ride_.Error(answer), 0.1);
}

TEST_F(InTheField, AKnockedCameraIsFlaggedAndAStraightOneIsNot) {
  const std::vector<Answer> straight = ride_.Drive(300);
  EXPECT_GE(CountLocalized(straight), 297);
  EXPECT_TRUE(
      std::ranges::none_of(straight, [](const Answer& answer) { return answer.warnings.camera_misaligned; }));
  ride_.renderer = {site_, {kFrontCamera.lens, Mount{.z = 0.6, .yaw = Radians(3)}}, kImageSize};
  EXPECT_TRUE(ride_.Drive(300).back().warnings.camera_misaligned);
}

TEST_F(InTheField, AnotherBuildingIsNeverClaimed) {
  const SurveyedSite other = {sim::MakeWarehouse({.seed = 12}), Rooms().model};
  Ride stranger(other, other.site.tour.At(0));
  const std::vector<Answer> answers = stranger.Drive(200);
  EXPECT_EQ(CountLocalized(answers), 0);
  EXPECT_EQ(answers.back().state, State::kUnknown);
  EXPECT_GT(answers.back().posterior.nowhere, 0.5);
}

}  // namespace
}  // namespace bearings
