#include "core/image/canvas.h"

#include <gmock/gmock.h>

#include "client/sim/layouts.h"
#include "client/sim/renderer.h"
#include "core/image/fingerprint.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

const Camera kPlain = {FieldOfViewLens{Radians(70)}, Mount{.z = 0.6}};
constexpr Size kSize = {160, 120};

const sim::Site& Room() {
  static const sim::Site kSite = sim::MakeRooms({.columns = 1, .seed = 2});
  return kSite;
}

GreyImage Photograph(const Camera& camera, Size size, double yaw,
                     const sim::Conditions& conditions = sim::kPerfectConditions) {
  return sim::Renderer(Room(), camera, size, conditions).Render({{3, 2.5, yaw}});
}

/// The correlation between two frames' contrast where both see, with the second moved left by `shift`.
double Correlation(Pyramid& a, Pyramid& b, int shift) {
  const ContrastImage &first = a.Contrast(1), &second = b.Contrast(1);
  shift += static_cast<int>(std::lround(b.shape(1).centre_column - a.shape(1).centre_column));
  double both = 0, ours = 0, theirs = 0;
  for (int y = 0; y < first.size.height; ++y) {
    for (int x = std::max(0, -shift); x < std::min(first.size.width, second.size.width - shift); ++x) {
      const int u = first.At(x, y), v = second.At(x + shift, y);
      if (std::min(u, v) == ContrastImage::kUnseen) continue;
      both += u * v;
      ours += u * u;
      theirs += v * v;
    }
  }
  return both / std::sqrt(ours * theirs);
}

TEST(Projector, PutsKnownDirectionsOnKnownPixels) {
  const Projector level({FieldOfViewLens{Radians(90)}}, {200, 100});
  EXPECT_NEAR(level.Project({1, 0.5, 0.25})->x, 49.5, 1e-9);
  EXPECT_NEAR(level.Project({1, 0.5, 0.25})->y, 24.5, 1e-9);
  EXPECT_FALSE(level.Project({-1, 0, 0}));
  const Projector down({FieldOfViewLens{Radians(90)}, Mount{.pitch = kPi / 4}}, {200, 100});
  EXPECT_NEAR(down.Project({1, 0, -1})->y, 49.5, 1e-9);
  EXPECT_NEAR(Projector({PanoramaLens{}}, {360, 90}).Project({0, -1, 0})->x, 269.5, 1e-9);
}

TEST(Canvas, ATurnIsASidewaysShift) {
  const Canvas canvas = *Canvas::Create(kPlain, kSize, ShapeForSurvey(kPlain, kSize));
  Pyramid before(canvas, Photograph(kPlain, kSize, 0));
  Pyramid after(canvas, Photograph(kPlain, kSize, 20 / before.shape(1).pixels_per_rad));
  EXPECT_GT(Correlation(before, after, 20), 0.9);
  EXPECT_LT(Correlation(before, after, 0), 0.5);
}

TEST(Canvas, IsTheSameThroughEveryLensAndTilt) {
  using Distortion = CalibratedLens::Distortion;
  const CanvasShape shape = ShapeForSurvey(kPlain, kSize);
  const Canvas plain = *Canvas::Create(kPlain, kSize, shape);
  Pyramid expected(plain, Photograph(kPlain, kSize, 1));
  const Size size = {320, 240};
  const Mount tilted = {.z = 0.6, .roll = 0.1, .pitch = -0.15};
  for (const Lens& lens : std::vector<Lens>{
           CalibratedLens{size, 170, 175, 163, 118, Distortion::kPlumbBob, {-0.2, 0.04, 0.002, -0.001}},
           CalibratedLens{
               size, 170, 170, 160, 120, Distortion::kRationalPolynomial, {0.4, 0.02, 0, 0, 0, 0.6, 0.05}},
           CalibratedLens{size, 130, 130, 160, 120, Distortion::kEquidistant, {-0.03, 0.004}}}) {
    const Canvas canvas = *Canvas::Create({lens, tilted}, size, shape);
    Pyramid frame(canvas, Photograph({lens, tilted}, size, 1));
    EXPECT_GT(Correlation(expected, frame, 0), 0.8);
  }
}

TEST(Canvas, RefusesACameraThatSharesNothingWithTheSurveys) {
  const Camera ceiling = {kPlain.lens, Mount{.pitch = -kPi / 2}};
  EXPECT_THAT(Canvas::Create(ceiling, kSize, ShapeForSurvey(kPlain, kSize)),
              IsRefusedWith("sees too little"));
}

TEST(CheckShape, AllowsAnyScaleButNoStretch) {
  EXPECT_TRUE(CheckShape({426, 240}, {1920, 1080}).ok());
  EXPECT_THAT(CheckShape({640, 360}, {640, 480}),
              IsRefusedWith("640x360, which is not the shape of the camera's 640x480"));
}

TEST(Fingerprint, IgnoresNoiseAndExposureButNotATurn) {
  const Fingerprint first = Fingerprint::Of(Photograph(kPlain, kSize, 0, {.wobble_rad = 0, .seed = 1}));
  EXPECT_LT(Fingerprint::Of(Photograph(kPlain, kSize, 0, {.exposure = 0.8, .wobble_rad = 0, .seed = 2}))
                .ChangeFrom(first),
            0.02);
  EXPECT_GT(Fingerprint::Of(Photograph(kPlain, kSize, 1.5)).ChangeFrom(first), 0.5);
}

}  // namespace
}  // namespace bearings
