#include "core/logs/thinning.h"

#include <gmock/gmock.h>

#include <atomic>

#include "core/map/median.h"
#include "tests/core/ride.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

using testing::HasSubstr;

const sim::Site& Room() {
  static const sim::Site kSite = sim::MakeRooms({.columns = 1, .seed = 41});
  return kSite;
}

Manifest List(const std::vector<sim::Shot>& shots, bool with_times) {
  Manifest manifest{.has_headings = true};
  for (const sim::Shot& shot : shots) {
    manifest.rows.push_back({.pose = shot.map_from_robot});
    if (with_times) manifest.rows.back().time_s = shot.time_s;
  }
  return manifest;
}

class Thinning : public testing::Test {
 protected:
  absl::StatusOr<ThinnedLog> Thin(const std::function<GreyImage(int)>& take) {
    options_.listener.note = [this](const std::string& note) { note_ = note; };
    return ThinLog(List(shots_, true), options_, [&](int row) {
      ++opened_;
      return take(row);
    });
  }

  sim::Renderer CameraIn(const sim::Conditions& conditions) const {
    return {Room(), kFrontCamera, kImageSize, conditions};
  }

  GreyImage Jolted(int row) const {
    sim::Shot shot = shots_[row];
    shot.velocity.rad_per_s = 2;
    return slow_camera_.Render(shot);
  }

  const std::vector<sim::Shot> shots_ = sim::PlanDrive(Room(), 900, {.step_s = 1 / 30.0});
  const sim::Renderer camera_ = CameraIn({}), slow_camera_ = CameraIn({.shutter_s = 0.05});
  TrainOptions options_{.camera = kFrontCamera};
  std::atomic<int> opened_ = 0;
  std::string note_;
};

TEST_F(Thinning, AStreamIsALogAndChosenViewsAreNot) {
  for (const bool with_times : {false, true}) {
    EXPECT_TRUE(IsLog(List(shots_, with_times), options_));
    EXPECT_FALSE(IsLog(List(sim::PlanRoute(Room(), 0.15), with_times), options_));
    EXPECT_FALSE(IsLog(List(sim::PlanScatter(Room(), 3000, 1), with_times), options_));
    EXPECT_FALSE(IsLog(List(sim::PlanGrid(Room(), 0.5, 360), with_times), options_));
    EXPECT_FALSE(IsLog(List(sim::PlanGrid(Room(), 0.05, 1), with_times), options_));
  }
  Manifest named = List(shots_, true);
  for (ManifestRow& row : named.rows) row.place = "hall";
  EXPECT_FALSE(IsLog(named, options_));
}

TEST_F(Thinning, ViewsStayEvenlySpreadAndNoOtherFrameIsOpened) {
  const ThinnedLog log = Must(Thin([&](int row) { return camera_.Render(shots_[row]); }));
  EXPECT_LT(log.rows.size(), shots_.size() / 7);
  EXPECT_EQ(opened_, log.rows.size());
  for (size_t i = 1; i < log.rows.size(); ++i) {
    const Pose2 &last = shots_[log.rows[i - 1]].map_from_robot, &pose = shots_[log.rows[i]].map_from_robot;
    EXPECT_LT(Distance(last, pose), 0.3);
    EXPECT_LT(HeadingGap(last, pose), Radians(20));
  }
}

TEST_F(Thinning, BlurredAndDarkFramesGiveWayToTheirNeighbours) {
  const size_t views = Must(Thin([&](int row) { return camera_.Render(shots_[row]); })).rows.size();
  const sim::Renderer covered = CameraIn({.exposure = 0});
  const ThinnedLog log = Must(Thin([&](int row) {
    return row % 7 == 0 ? Jolted(row) : (row % 7 == 1 ? covered : camera_).Render(shots_[row]);
  }));
  EXPECT_GE(log.rows.size() + 1, views);
  for (const int row : log.rows) EXPECT_GT(row % 7, 1);
  EXPECT_THAT(note_, testing::ContainsRegex("[1-9][0-9]+ were left out as blurred and [1-9][0-9]+ as dark"));
}

TEST_F(Thinning, ALongBlurLeavesNoHole) {
  const ThinnedLog log =
      Must(Thin([&](int row) { return row / 100 == 3 ? Jolted(row) : camera_.Render(shots_[row]); }));
  EXPECT_THAT(note_, HasSubstr("no frame near them is sharp"));
  for (size_t i = 1; i < log.rows.size(); ++i) {
    EXPECT_LT(Distance(shots_[log.rows[i - 1]].map_from_robot, shots_[log.rows[i]].map_from_robot), 0.8);
  }
}

TEST_F(Thinning, ANightSurveyIsNotDarkButACoveredLensIs) {
  const sim::Renderer night = CameraIn({.noise = 3, .exposure = 0.25, .relighting = 1});
  ASSERT_TRUE(Thin([&](int row) { return night.Render(shots_[row]); }).ok());
  EXPECT_THAT(note_, HasSubstr(" 0 were left out as blurred and 0 as dark"));
  EXPECT_THAT(Thin([](int) { return GreyImage(kImageSize); }), IsRefusedWith("the images are dark"));
}

TEST_F(Thinning, AThinnedLogStillLocalizesToCentimetres) {
  const SurveyedSite site{Room(), Survey(camera_, shots_, options_)};
  EXPECT_LT(site.model->map().view_count(), 130);
  Ride ride(site, shots_.front().map_from_robot);
  std::vector<double> errors(100);
  for (double& error : errors) error = ride.Error(ride.Drive(1).back());
  EXPECT_LT(Quantile(errors, 0.9), 0.03);
  EXPECT_EQ(ride.wrong_claims, 0);

  options_.thin = false;
  EXPECT_EQ(Survey(camera_, std::span(shots_).first(40), options_)->map().view_count(), 40);
}

}  // namespace
}  // namespace bearings
