#include "client/sim/renderer.h"

#include <gtest/gtest.h>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "core/formats/camera_choice.h"
#include "core/formats/files.h"
#include "core/formats/manifest.h"
#include "core/image/decode.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings::sim {
namespace {

const Camera kCamera{FieldOfViewLens{Radians(70)}};
constexpr Size kSize{160, 120};

double MeanGap(const GreyImage& a, const GreyImage& b) {
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
  return sum / a.pixels.size();
}

GreyImage Picture(const Site& site, const Pose2& pose, const Camera& camera = kCamera, Size size = kSize) {
  return Renderer(site, camera, size, kPerfectConditions).Render({pose});
}

TEST(Renderer, TheSeedsDecideEveryPixel) {
  const auto render = [](uint64_t site, uint64_t day) {
    return Renderer(MakeRooms({.seed = site}), kCamera, kSize, {.passers_by = 0.5, .seed = day})
        .Render({{3, 2, 1}});
  };
  EXPECT_EQ(render(1, 1).pixels, render(1, 1).pixels);
  EXPECT_GT(MeanGap(render(1, 1), render(1, 2)), 1);
  EXPECT_GT(MeanGap(render(1, 1), render(2, 1)), 20);
}

TEST(Scene, FindsTheSameDistanceAsATestOfEveryBox) {
  const Site site = MakeWarehouse();
  Random random{1};
  for (int trial = 0; trial < 50; ++trial) {
    const Pose2 pose = site.RandomPose(random).value();
    const Vector3 eye{static_cast<float>(pose.x), static_cast<float>(pose.y), 0.6};
    const Scene scene(site, {}, eye);
    for (int i = 0; i < 200; ++i) {
      const float yaw = random.Uniform(-kPi, kPi), up = random.Uniform(-0.5, 1.5);
      const Vector3 ray{std::cos(yaw) * std::cos(up), std::sin(yaw) * std::cos(up), std::sin(up)};
      float nearest = ((up > 0 ? site.height : 0) - eye[2]) / ray[2];
      for (const Box& box : site.boxes) {
        float enter = 0, leave = nearest;
        for (int axis = 0; axis < 3; ++axis) {
          const float a = (box.low[axis] - eye[axis]) / ray[axis],
                      b = (box.high[axis] - eye[axis]) / ray[axis];
          enter = std::max(enter, std::min(a, b));
          leave = std::min(leave, std::max(a, b));
        }
        if (enter < leave) nearest = enter;
      }
      ASSERT_NEAR(scene.Cast(ray, 1e-4).distance, nearest, 1e-3);
    }
  }
}

TEST(Renderer, ASmallImageIsCloseToALargeOneAveragedDown) {
  const Site site = MakeWarehouse();
  const GreyImage large = Picture(site, {2, 2, 0.1}, kCamera, {640, 480});
  const std::string bytes(large.pixels.begin(), large.pixels.end());
  const GreyImage averaged = Decode({bytes, "mono8", large.size}, {.at_least = kSize}).value().grey;
  EXPECT_LT(MeanGap(Picture(site, {2, 2, 0.1}), averaged), 4);
}

TEST(Renderer, AMountIsTheSameAsMovingTheRobot) {
  const Site site = MakeRooms();
  const Pose2 robot{3, 2, 0.4};
  const Camera rear{kCamera.lens, Mount{.x = -0.3, .y = 0.1, .z = kDefaultCameraHeight, .yaw = kPi}};
  EXPECT_LT(MeanGap(Picture(site, robot, rear), Picture(site, robot * Pose2{-0.3, 0.1, kPi})), 0.05);
}

TEST(Renderer, ALeftTurnShiftsAPanoramaToTheRight) {
  const Site site = MakeRooms();
  GreyImage before = Picture(site, {3, 2, 0}, {PanoramaLens{}}, {256, 64});
  for (int y = 0; y < 64; ++y) std::rotate(before.Row(y), before.Row(y) + 256 - 40, before.Row(y) + 256);
  EXPECT_LT(MeanGap(before, Picture(site, {3, 2, 2 * kPi * 40 / 256}, {PanoramaLens{}}, {256, 64})), 0.3);
}

TEST(Renderer, AislesLookAlikeOnlyAsFarAsAsked) {
  const auto gap = [](const WarehouseOptions& options) {
    const Site site = MakeWarehouse(options);
    return MeanGap(Picture(site, {6, 0.5 * kAislePitch, 0.5}), Picture(site, {6, 1.5 * kAislePitch, 0.5}));
  };
  EXPECT_LT(gap({.identical = true}), 0.1);
  EXPECT_GT(gap({.variety = 0.2}), 2);
  EXPECT_GT(gap({.variety = 1}), gap({.variety = 0.2}));
}

TEST(Renderer, EachConditionChangesThePicture) {
  Site site = MakeWarehouse();
  const Shot shot{.map_from_robot = {4, 2, 0.3}, .velocity = {2, 0.5}};
  const GreyImage plain = Picture(site, shot.map_from_robot);
  for (const auto& [condition, value] : {std::pair{&Conditions::noise, 3.0},
                                         {&Conditions::exposure, 0.5},
                                         {&Conditions::wobble_rad, 0.02},
                                         {&Conditions::relighting, 1.0},
                                         {&Conditions::passers_by, 1.0},
                                         {&Conditions::shutter_s, 0.05}}) {
    Conditions conditions = kPerfectConditions;
    conditions.*condition = value;
    EXPECT_GT(MeanGap(Renderer(site, kCamera, kSize, conditions).Render(shot), plain), 1) << value;
  }
  ASSERT_EQ(site.Move("rack 1", 0.6, 0), 2);
  EXPECT_GT(MeanGap(Picture(site, shot.map_from_robot), plain), 5);
}

TEST(Recording, ReadsBackAsAManifestWithItsCameraAndImages) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "site/turns.csv";
  const Site site = MakeRooms();
  const Renderer renderer(site, kCamera, kSize);
  const std::vector<Shot> shots = PlanEpisodes(site, 2, 3, {});
  ASSERT_TRUE(WriteRecording(path, renderer, shots).ok());

  const Manifest manifest = ReadManifest(path).value();
  ASSERT_EQ(manifest.rows.size(), 6);
  const ManifestRow& last = manifest.rows.back();
  EXPECT_EQ(last.episode, "1");
  EXPECT_LT(Distance(*last.pose, shots.back().map_from_robot), 1e-3);
  EXPECT_LT(HeadingGap(*last.odometry, *shots.back().odom_from_robot), 1e-3);
  EXPECT_LT(MeanGap(Decode({ReadFile(last.path, kMaxImageBytes).value()}).value().grey,
                    renderer.Render(shots.back())),
            4);
  EXPECT_NEAR(std::get<CalibratedLens>(ResolveCamera({}, path).value().lens).fx, 114.25, 0.01);
  EXPECT_THAT(WriteRecording(path, Renderer(site, {FieldOfViewLens{1}}, kSize), shots),
              IsRefusedWith("another lens"));
}

}  // namespace
}  // namespace bearings::sim
