// Surveys with no camera model, whose positions only count frames.

#include <gtest/gtest.h>

#include "tests/core/ride.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

constexpr double kSpacing = 0.25, kTolerance = 2.5;

const SurveyedSite& Route() {
  static const SurveyedSite kRoute = [] {
    SurveyedSite route{sim::MakeRooms({.columns = 3, .rows = 2, .seed = 31})};
    const sim::Renderer renderer(route.site, kFrontCamera, kImageSize);
    const ScratchFolder folder;
    Manifest manifest{.has_headings = true};
    for (int i = 0; i < route.site.tour.length() / kSpacing; ++i) {
      const std::string name = std::to_string(i) + ".jpg";
      const std::string jpeg = EncodeJpeg(renderer.Render({route.site.tour.At(i * kSpacing)}), 85);
      manifest.rows.push_back({.image = name, .path = folder.Write(name, jpeg), .pose = Pose2{1.0 * i}});
    }
    route.model = Must(Model::Open(Must(Train(manifest, {.tolerance = kTolerance}))));
    return route;
  }();
  return kRoute;
}

Answer Send(Localizer& localizer, const sim::Renderer& renderer, const Pose2& pose, double time_s) {
  const GreyImage image = renderer.Render({pose, time_s});
  return localizer.Process({.time_s = time_s, .image = AsBytes(image)});
}

TEST(Routes, AreRecognisedAsNotMetric) {
  EXPECT_FALSE(Route().model->map().info().metric);
  EXPECT_FALSE(Route().model->method().traits().has_geometry);
  EXPECT_TRUE(Route().model->map().LeadsToNext(5));
}

TEST(Routes, AWalkAtAChangingSpeedIsFollowedThroughATunnelAndAJump) {
  const sim::Renderer evening(Route().site, kFrontCamera, kImageSize, {.relighting = 1, .seed = 2});
  const sim::Renderer tunnel(Route().site, kFrontCamera, kImageSize, {.exposure = 0});
  Localizer localizer = Must(Localizer::Create(Route().model, {.cameras = {{}}}));
  constexpr int kFrames = 150, kJumpAt = 80;
  double at = 10;
  int claimed = 0;
  for (int i = 0; i < kFrames; ++i) {
    at = i == kJumpAt ? 20 : at + 1.2 + 0.6 * std::sin(i / 12.0);
    const Answer answer = Send(localizer, i >= 40 && i < 44 ? tunnel : evening,
                               Route().site.tour.At(at * kSpacing) * Pose2{0, 0.08, 0.03}, i);
    if (answer.state != State::kLocalized || i == kJumpAt) continue;
    EXPECT_LE(ErrorOf(answer, {at}), 2 * kTolerance) << i;
    claimed += ErrorOf(answer, {at}) <= kTolerance;
  }
  EXPECT_GE(claimed, 0.8 * kFrames);
}

TEST(Routes, AWalkThroughAnotherBuildingIsNeverClaimed) {
  const sim::Site other = sim::MakeWarehouse({.aisles = 2, .seed = 32});
  const sim::Renderer renderer(other, kFrontCamera, kImageSize);
  Localizer localizer = Must(Localizer::Create(Route().model, {.cameras = {{}}}));
  for (int i = 0; i < 150; ++i)
    ASSERT_NE(Send(localizer, renderer, other.tour.At(i * kSpacing), i).state, State::kLocalized) << i;
}

}  // namespace
}  // namespace bearings
