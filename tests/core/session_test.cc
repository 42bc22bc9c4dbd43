#include <gmock/gmock.h>

#include <numeric>

#include "tests/core/ride.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

Ride Fresh(const LocalizerOptions& options = {.cameras = {kFrontCamera}}) {
  return {Rooms(), Rooms().site.tour.At(1), {}, options};
}

TEST(Session, TracksToCentimetresAndSeldomSearches) {
  Ride ride = Fresh();
  int searches = 0;
  for (int i = 0; i < 250; ++i) {
    const Answer answer = ride.Drive(1).back();
    ASSERT_EQ(answer.state, State::kLocalized) << i;
    ASSERT_LT(ride.Error(answer), 0.08) << i;
    ASSERT_LT(Distance(*answer.estimate->map_from_odom * *ride.robot.Now().odom_from_robot,
                       answer.estimate->map_from_robot),
              1e-9);
    searches += answer.searched;
  }
  EXPECT_GE(searches, 2);  // Rivals are still looked for now and then.
  EXPECT_LE(searches, 8);
}

TEST(Session, TracksWithoutOdometry) {
  Ride ride = Fresh();
  for (int i = 0; i < 100; ++i) {
    ride.robot.FollowTour();
    const GreyImage image = ride.renderer.Render(ride.robot.Now());
    Frame frame = ride.FrameOf(image);
    frame.odometry.reset();
    const Answer answer = ride.Send(frame);
    ASSERT_EQ(answer.state, State::kLocalized) << i;
    ASSERT_LT(ride.Error(answer), 0.1) << i;
  }
}

TEST(Session, OdometryMayComeApartFromImagesAndAheadOfThem) {
  for (const bool images_have_odometry : {false, true}) {
    Ride ride(Rooms(), Rooms().site.tour.At(1), {.speed_m_per_s = 1.5, .step_s = 0.04});
    ride.Drive(3);
    for (int i = 0; i < 60; ++i) {
      ride.robot.FollowTour();
      const Pose2 truth = ride.truth();
      const GreyImage image = ride.renderer.Render(ride.robot.Now());
      Frame late = ride.FrameOf(image);
      if (!images_have_odometry) late.odometry.reset();
      ride.robot.FollowTour();
      Frame odometry = ride.FrameOf(image);
      odometry.image.reset();
      std::swap(late.sequence, odometry.sequence);
      ASSERT_LT(ride.Error(ride.Send(odometry)), 0.05) << i;
      const Answer answer = ride.Send(late);
      ASSERT_EQ(answer.reason, Reason::kMatched) << i;
      ASSERT_LT(ErrorOf(answer, truth), 0.05) << i;
    }
  }
}

TEST(Session, ThePosteriorAndTheTableAddUpToOne) {
  Ride ride = Fresh();
  const Posterior posterior = ride.Look().posterior;
  const Place& best = Rooms().model->map().places()[posterior.places.front().place];
  EXPECT_LT(Distance({best.x, best.y}, ride.truth()), 0.6);
  double total = posterior.other_places + posterior.nowhere;
  for (const PlaceProbability& place : posterior.places) total += place.probability;
  EXPECT_NEAR(total, 1, 1e-9);
  const PosteriorTable table = ride.localizer.Table(12);
  EXPECT_NEAR(std::accumulate(table.probabilities.begin(), table.probabilities.end(), table.nowhere), 1,
              1e-4);
  EXPECT_EQ((std::ranges::max_element(table.probabilities) - table.probabilities.begin()) / 12,
            posterior.places.front().place);
}

TEST(Session, ARestoredSessionGoesOnExactlyAsTheOriginal) {
  Ride ride = Fresh();
  ride.Drive(20);
  const std::string saved = ride.localizer.Save();
  EXPECT_LT(saved.size(), 4096);
  Localizer copy = std::move(Fresh().localizer);
  ASSERT_TRUE(copy.Restore(saved).ok());
  for (int i = 0; i < 10; ++i) {
    ride.robot.FollowTour();
    const GreyImage image = ride.renderer.Render(ride.robot.Now());
    const Frame frame = ride.FrameOf(image);
    EXPECT_EQ(copy.Process(frame).estimate->map_from_robot, ride.Send(frame).estimate->map_from_robot);
  }
  EXPECT_THAT(copy.Restore(saved.substr(0, 200)), IsRefusedWith("truncated"));
  EXPECT_EQ(copy.Current().state, State::kLocalized);
}

TEST(Session, AfterADroppedLinkOnlyAFrameBringsTheClaimBack) {
  Ride ride = Fresh();
  ride.Drive(5);
  ride.localizer.RequireConfirmation();
  EXPECT_EQ(ride.localizer.Current().state, State::kSearching);
  EXPECT_EQ(ride.localizer.Current().reason, Reason::kUnconfirmed);
  ride.sequence = 0;
  EXPECT_EQ(ride.Drive(1).back().state, State::kLocalized);
}

TEST(Session, AStricterLevelClaimsLess) {
  int lenient_claims = 0, strict_claims = 0;
  sim::Random random{2};
  const sim::Renderer dim(Rooms().site, kFrontCamera, kImageSize,
                          {.noise = 6, .exposure = 0.3, .relighting = 1, .passers_by = 1});
  for (int i = 0; i < 40; ++i) {
    const GreyImage image = dim.Render({*Rooms().site.RandomPose(random)});
    for (const double level : {0.9, 0.9999}) {
      Localizer localizer =
          Must(Localizer::Create(Rooms().model, {.cameras = {kFrontCamera}, .decision = {level}}));
      const Answer answer = localizer.Process({.image = AsBytes(image)});
      if (answer.state != State::kLocalized) continue;
      EXPECT_GT(answer.confidence, level);
      ++(level > 0.9 ? strict_claims : lenient_claims);
    }
  }
  EXPECT_GT(lenient_claims, strict_claims);
}

TEST(Session, ABadFrameIsNamedAndTheStreamGoesOn) {
  Ride ride = Fresh();
  ride.Drive(3);
  const GreyImage wide({160, 90});
  GreyImage grey(kImageSize);
  std::ranges::fill(grey.pixels, 128);
  EXPECT_EQ(ride.localizer.Process({.image = ImageBytes{"not an image"}}).fault, FrameFault::kUndecodable);
  EXPECT_EQ(ride.localizer.Process({.camera = 1, .image = AsBytes(grey)}).fault, FrameFault::kUnknownCamera);
  EXPECT_EQ(ride.Send(ride.FrameOf(grey)).fault, FrameFault::kBlank);
  EXPECT_THAT(ride.Send(ride.FrameOf(wide)).fault_detail,
              testing::HasSubstr("160x90, which is not the shape of the camera's 160x120"));
  EXPECT_EQ(ride.Drive(1).back().reason, Reason::kMatched);
}

TEST(Session, ImpossibleOptionsAreRefusedByName) {
  const auto create = [](const LocalizerOptions& options) {
    return Localizer::Create(Rooms().model, options);
  };
  EXPECT_THAT(create({}), IsRefusedWith("1 to 8 cameras"));
  EXPECT_THAT(create({.cameras = {{}}}), IsRefusedWith("needs the camera's lens"));
  EXPECT_THAT(create({.cameras = {{kFrontCamera.lens, Mount{.pitch = -kPi / 2}}}}),
              IsRefusedWith("sees too little"));
  EXPECT_THAT(create({.cameras = {kFrontCamera}, .odometry_noise = {NAN}}), IsRefusedWith("odometry noise"));
  EXPECT_THAT(create({.cameras = {kFrontCamera}, .decision = {1}}),
              IsRefusedWith("required confidence is 1"));
  EXPECT_THAT(Fresh().localizer.SetPose({.covariance = {}}), IsRefusedWith("positive definite"));
}

}  // namespace
}  // namespace bearings
