#include <gtest/gtest.h>

#include "core/map/median.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

using Distortion = CalibratedLens::Distortion;

struct Rig {
  std::string name;
  Camera camera;
  Size size;
};

const sim::Site& Room() {
  static const sim::Site kSite = sim::MakeRooms({.columns = 1, .seed = 21});
  return kSite;
}

/// Drives with a rig and expects the robot's pose, not the camera's.
void ExpectTracking(const SurveyedSite& surveyed, const Rig& rig) {
  Ride ride(surveyed, surveyed.site.tour.At(0), {}, {.cameras = {rig.camera}});
  ride.renderer = {surveyed.site, rig.camera, rig.size, {.seed = 4}};
  std::vector<double> errors, turns;
  for (int i = 0; i < 100; ++i) {
    const Answer answer = ride.Drive(1).back();
    if (answer.state != State::kLocalized) continue;
    errors.push_back(ride.Error(answer));
    turns.push_back(HeadingGap(answer.estimate->map_from_robot, ride.truth()));
  }
  EXPECT_EQ(ride.wrong_claims, 0);
  EXPECT_GE(errors.size(), 90);
  EXPECT_LT(Median(errors), 0.04);
  EXPECT_LT(Median(turns), Radians(1));
}

std::string NameOf(const testing::TestParamInfo<Rig>& info) { return info.param.name; }

class SurveyedAndDrivenWith : public testing::TestWithParam<Rig> {};

TEST_P(SurveyedAndDrivenWith, TheRobotIsTracked) {
  const auto& [name, camera, size] = GetParam();
  const bool sees_all_round = name == "Ceiling" || name == "Panorama" || name == "Ring";
  const auto shots = sees_all_round ? sim::PlanGrid(Room(), 0.5, 1) : sim::PlanRoute(Room(), 0.25);
  const SurveyedSite surveyed = {Room(), Survey({Room(), camera, size}, shots, {.camera = camera})};
  ASSERT_TRUE(surveyed.model->method().traits().has_geometry);
  ExpectTracking(surveyed, GetParam());
}

INSTANTIATE_TEST_SUITE_P(
    , SurveyedAndDrivenWith,
    testing::Values(Rig{"Rear",
                        {kFrontCamera.lens, Mount{.x = -0.3, .y = 0.1, .z = 0.4, .pitch = -0.1, .yaw = kPi}},
                        kImageSize},
                    Rig{"Ceiling",
                        {FieldOfViewLens{Radians(100)}, Mount{.x = 0.15, .z = 0.5, .pitch = -kPi / 2}},
                        kImageSize},
                    Rig{"Fisheye",
                        {CalibratedLens{{320, 240}, 110, 110, 160, 120, Distortion::kEquidistant, {-0.02}}},
                        {320, 240}},
                    Rig{"Panorama", {PanoramaLens{}}, {256, 64}},
                    Rig{"Ring", {RingLens{{256, 256}, 127.5, 127.5, 35, 125, -0.6, 0.5}}, {256, 256}}),
    NameOf);

class OnAFrontCamerasMap : public testing::TestWithParam<Rig> {};

TEST_P(OnAFrontCamerasMap, TheRobotIsTracked) { ExpectTracking(Rooms(), GetParam()); }

INSTANTIATE_TEST_SUITE_P(
    , OnAFrontCamerasMap,
    testing::Values(
        Rig{"Larger", kFrontCamera, {400, 300}},
        Rig{"Narrower", {FieldOfViewLens{Radians(50)}, kFrontCamera.mount}, kImageSize},
        Rig{"HigherAndSideways",
            {kFrontCamera.lens, Mount{.y = 0.2, .z = 0.85, .pitch = 0.1, .yaw = kPi / 2}},
            kImageSize},
        Rig{"PlumbBob",
            {CalibratedLens{{192, 108}, 95, 95, 97, 52, Distortion::kPlumbBob, {-0.22, 0.05}},
             Mount{.x = 0.2, .z = 0.6}},
            {192, 108}},
        Rig{"Rational",
            {CalibratedLens{
                 kImageSize, 90, 90, 80, 60, Distortion::kRationalPolynomial, {0.4, 0, 0, 0, 0, 0.6}},
             kFrontCamera.mount},
            kImageSize},
        Rig{"Panorama", {PanoramaLens{}, kFrontCamera.mount}, {640, 128}}),
    NameOf);

TEST(Cameras, TwoOnOneRobotShareItsBelief) {
  const Camera rear = {kFrontCamera.lens, Mount{.x = -0.2, .z = 0.6, .yaw = kPi}};
  const sim::Renderer rear_view(Rooms().site, rear, kImageSize);
  Ride ride(Rooms(), Rooms().site.tour.At(2), {}, {.cameras = {kFrontCamera, rear}});
  ride.Drive(3);
  for (int i = 0; i < 20; ++i) {
    ride.Drive(1);
    const GreyImage image = rear_view.Render(ride.robot.Now());
    Frame frame = ride.FrameOf(image);
    frame.camera = 1;
    const Answer answer = ride.Send(frame);
    ASSERT_EQ(answer.reason, Reason::kMatched);
    ASSERT_LT(ride.Error(answer), 0.05);
    ASSERT_EQ(answer.jumps, 0);
  }
  const GreyImage frozen = rear_view.Render(ride.robot.Now());
  ride.Drive(1);
  Frame frame = ride.FrameOf(frozen);
  frame.camera = 1;
  EXPECT_EQ(ride.Send(frame).fault, FrameFault::kRepeated);
}

}  // namespace
}  // namespace bearings
