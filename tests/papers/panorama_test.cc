#include <gtest/gtest.h>

#include "client/sim/rays.h"
#include "core/features/appearance/retina.h"
#include "core/features/supervised/row_spectra.h"
#include "core/image/lens.h"
#include "tests/papers/sites.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

constexpr Size kRingSize{200, 200};
const RingLens kMirror{kRingSize, 101, 98, 25, 95, Radians(-48), Radians(48), Radians(30), false};
const RingLens kFisheye{kRingSize, 99.5, 99.5, 30, 98, Radians(50), Radians(-50), kPi, true};

GreyImage Picture(const Pose2& pose, const Camera& camera = kPanoramicCamera, Size size = kPanoramaSize) {
  return sim::Renderer(sim::MakeRooms(), camera, size, sim::kPerfectConditions).Render({pose});
}

TEST(SimulatedLenses, AgreeWithTheProjector) {
  using enum CalibratedLens::Distortion;
  const Lens lenses[] = {
      FieldOfViewLens{1.5},
      PanoramaLens{},
      kMirror,
      kFisheye,
      CalibratedLens{{400, 400}, 300, 310, 190, 205, kPlumbBob, {-0.2, 0.05, 0.002, -0.001, 0.01}},
      CalibratedLens{
          {400, 400}, 300, 310, 190, 205, kRationalPolynomial, {0.3, 0.1, 0, 0, 0, 0.5, 0.1, 0.01}},
      CalibratedLens{{400, 400}, 150, 150, 200, 200, kEquidistant, {-0.02, 0.004}}};
  for (const Lens& lens : lenses) {
    for (const auto& [x, y] : {std::pair(30.0, 60.0), {150.5, 140.0}, {160.0, 70.25}}) {
      const Pixel pixel =
          Projector({lens}, kRingSize).Project(sim::RayThrough(lens, kRingSize, x, y).value()).value();
      EXPECT_LT(std::hypot(pixel.x - x, pixel.y - y), 0.01) << lens.index();
    }
  }
}

TEST(RowSpectra, ATurnLeavesTheMagnitudesAndIsFoundByCorrelation) {
  const Vector view = RowSpectra(Picture({3, 2, 0.3})), elsewhere = RowSpectra(Picture({9, 3, 0.3}));
  EXPECT_NEAR(Align(view, view).correlation, 1, 1e-5);
  for (const double turn : {0.01, -1.0, 2.5, kPi}) {
    const Vector frame = RowSpectra(Picture({3, 2, 0.3 + turn}));
    EXPECT_LT(std::abs(WrapAngle(Align(frame, view).turn_rad - turn)), Radians(0.2));
    EXPECT_LT((Magnitudes(frame) - Magnitudes(view)).norm(),
              0.15 * (Magnitudes(elsewhere) - Magnitudes(view)).norm());
  }
  EXPECT_EQ(Align(RowSpectra(GreyImage(kPanoramaSize)), view).correlation, 0);
}

TEST(Retina, UnwrapsARingToThePanoramaFromTheSamePose) {
  const SurveyInfo survey{"", kPanoramicCamera, kPanoramaSize};
  const Vector expected = RowSpectra(Picture({3, 2, 1}));
  for (const Camera& ring :
       {Camera{kMirror}, Camera{kFisheye, Mount{.z = sim::kDefaultCameraHeight, .yaw = 2}}}) {
    const Retina retina = Retina::Create(survey, ring, kRingSize, kPanoramaSize).value();
    const BestShift shift = Align(RowSpectra(retina(Picture({3, 2, 1}, ring, kRingSize))), expected);
    EXPECT_GT(shift.correlation, 0.9);
    EXPECT_LT(std::abs(shift.turn_rad), Radians(0.3));
  }
}

TEST(Retina, RefusesACameraThatSeesOtherwiseThanTheSurveys) {
  const auto create = [](const Camera& survey, const Camera& camera) {
    return Retina::Create({"", survey, {160, 120}}, camera, {320, 240}, {60, 60});
  };
  EXPECT_TRUE(create(kForwardCamera, {sim::Calibrate({Radians(70.5)}, {640, 480})}).ok());
  EXPECT_TRUE(create({kForwardCamera.lens, Mount{.x = 0.3}}, {}).ok());
  for (const Camera& other :
       {Camera{FieldOfViewLens{Radians(90)}}, Camera{kForwardCamera.lens, Mount{.yaw = kPi}},
        Camera{kForwardCamera.lens, Mount{.x = 0.5}}, kPanoramicCamera}) {
    EXPECT_THAT(create(kForwardCamera, other), IsRefusedWith("needs the survey's lens and mount"));
  }
  EXPECT_THAT(create(kPanoramicCamera, {kMirror}), IsRefusedWith("does not see the survey's elevations"));
}

TEST(Supervised, LocalizesTurnedRingImagesAndClaimsNothingInAnotherBuilding) {
  const sim::Site site = sim::MakeRooms({.columns = 1}), other = sim::MakeRooms({.columns = 1, .seed = 5});
  const Recorded survey({site, {kMirror}, kRingSize}, sim::PlanScatter(site, 150, 1));
  const Recorded here({site, {kMirror}, kRingSize, {.relighting = 0.5, .seed = 2}},
                      sim::PlanScatter(site, 50, 2));
  const Recorded there({other, {kMirror}, kRingSize}, sim::PlanScatter(other, 50, 3));
  const auto model = survey.TrainModel("supervised");

  const Accuracy accuracy = AccuracyOf(server::EvaluateModel(model, here.manifest(), {}).value());
  EXPECT_GE(accuracy.right_pct, 90);
  EXPECT_LT(*accuracy.median_heading_deg, 3);
  EXPECT_EQ(accuracy.wrong_pct, 0);
  EXPECT_EQ(server::EvaluateModel(model, there.manifest(), {}).value().tally.fixes, 0);
}

}  // namespace
}  // namespace bearings
