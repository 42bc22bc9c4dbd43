#include "server/fleet/regions.h"

#include <gmock/gmock.h>

#include "server/evaluation/run.h"
#include "tests/pages/recorded.h"

namespace bearings::testing {
namespace {

using server::RegionFit;
using server::Regions;

class FleetRegions : public ::testing::Test {
 protected:
  static const Model& model() { return *Site::Get().first; }

  /// One robot through ten regions in a row, of which the fifth has `misfit`.
  void Drive(double misfit, double elsewhere = 0.01, int frames_in_each = 5) {
    server::RegionVisitor visitor;
    for (int frame = 0; frame <= 10 * frames_in_each; ++frame) {
      const int region = frame / frames_in_each;
      visitor.Note({.state = State::kLocalized,
                    .estimate = Estimate{{2.0 * region, 0}},
                    .misfit = region == 4 ? misfit : elsewhere},
                   model(), now_, regions_);
    }
  }

  std::vector<double> PoorXs() const {
    std::vector<double> xs;
    for (const RegionFit& region : regions_.Of(model())) {
      if (region.poor) xs.push_back(region.x);
    }
    return xs;
  }

  Regions regions_;
  server::Time now_;
};

TEST_F(FleetRegions, ItTakesSeveralVisitsToMarkARegionAndToClearIt) {
  Drive(0.2, 0.01, /*frames_in_each=*/1000);
  Drive(0.2);
  EXPECT_THAT(PoorXs(), ::testing::IsEmpty());
  for (int i = 0; i < 50; ++i) Drive(0.2);
  EXPECT_THAT(PoorXs(), ::testing::ElementsAre(8));
  EXPECT_THAT(regions_.Of(*Site::Get().second), ::testing::IsEmpty());
  for (int i = 0; i < 4; ++i) Drive(0.01);
  EXPECT_THAT(PoorXs(), ::testing::IsEmpty());
}

TEST_F(FleetRegions, OneRobotInThreeWithADirtyLensMarksNothing) {
  for (int i = 0; i < 9; ++i) i % 3 == 0 ? Drive(1, 1) : Drive(0.01);
  EXPECT_THAT(PoorXs(), ::testing::IsEmpty());
}

TEST_F(FleetRegions, ANoisySiteIsSoundButOneThatHasWhollyChangedIsNot) {
  for (int i = 0; i < 7; ++i) Drive(0.2, 0.15);
  EXPECT_THAT(PoorXs(), ::testing::IsEmpty());
  for (int i = 0; i < 7; ++i) Drive(0.4, 0.4);
  EXPECT_EQ(PoorXs().size(), 10);
}

TEST_F(FleetRegions, TheyAreBoundedAndForgotten) {
  for (size_t i = 0; i < Regions::kMostRegions; ++i) regions_.Add("another version", {i, 0}, 0, now_);
  for (int i = 0; i < 3; ++i) Drive(0.5);
  EXPECT_THAT(regions_.Of(model()), ::testing::IsEmpty());
  regions_.Expire(now_ += std::chrono::days(8));
  for (int i = 0; i < 3; ++i) Drive(0.5);
  regions_.Expire(now_ += std::chrono::days(6));
  EXPECT_THAT(PoorXs(), ::testing::ElementsAre(8));
}

TEST(ChangedSite, AMovedRackMarksItsAisleAndNoOtherAndPassersByMarkNothing) {
  sim::Site site = sim::MakeWarehouse({.aisles = 3, .aisle_length = 7.5});
  const auto model = Recorded(site, sim::PlanRoute(site, 0.3)).Trained();
  const auto poor_after_driving = [&] {
    const Recorded drive(site, sim::PlanDrive(site, 600, {.step_s = 0.5, .seed = 1}),
                         {.passers_by = 0.3, .seed = 1});
    Regions regions;
    server::RegionVisitor visitor;
    const auto note = [&](const ManifestRow&, const Answer& answer) {
      visitor.Note(answer, *model, {}, regions);
    };
    Check(server::RunFrames(model, drive.manifest, {.mode = server::RunMode::kTrack, .on_answer = note})
              .status());
    std::vector<RegionFit> found = regions.Of(*model);
    EXPECT_GT(found.size(), 12);
    std::erase_if(found, [](const RegionFit& region) { return !region.poor; });
    return found;
  };
  EXPECT_EQ(poor_after_driving().size(), 0);

  for (sim::Box& box : site.boxes) {
    if (box.name != "rack 0") continue;
    box.low[1] += 0.6;
    box.high[1] += 0.6;
  }
  const std::vector<RegionFit> poor = poor_after_driving();
  EXPECT_GE(poor.size(), 2);
  for (const RegionFit& region : poor) EXPECT_LE(region.y, sim::kAislePitch);
}

}  // namespace
}  // namespace bearings::testing
