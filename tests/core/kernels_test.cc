// Each vector kernel, on every instruction set that this machine has, against a plain loop.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "client/sim/layouts.h"
#include "client/sim/renderer.h"
#include "core/features/fast/appearance/patches.h"
#include "core/features/fast/geometry/agreement.h"
#include "core/features/fast/geometry/align.h"
#include "core/features/fast/geometry/points.h"
#include "core/features/fast/geometry/scan.h"
#include "core/features/fast/retrieval/products.h"

namespace bearings {
namespace {

const Camera kCamera = {FieldOfViewLens{Radians(70)}, Mount{.z = 0.6}};
constexpr Size kSize = {160, 120};

class EveryVectorTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Witness At(const Pose2& pose) const {
    static const sim::Renderer kRenderer(sim::MakeRooms({.columns = 1, .seed = 5}), kCamera, kSize,
                                         {.wobble_rad = 0});
    return {{pose}, {canvas_, kRenderer.Render({pose})}};
  }

  int Random(int from, int to) { return from + static_cast<int>(engine_() % (to - from + 1)); }

  std::mt19937 engine_{7};
  Canvas canvas_ = *Canvas::Create(kCamera, kSize, ShapeForSurvey(kCamera, kSize));
};

INSTANTIATE_TEST_SUITE_P(, EveryVectorTarget, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

TEST_P(EveryVectorTarget, BestProductsMatchThePlainLoop) {
  std::vector<CodeBlock> blocks(2);
  std::vector<QueryCode> queries(7);
  for (int i = 0; i < kCodeSize; ++i) {
    for (int code = 0; code < 32; ++code)
      blocks[code / 16].At(code % 16, i) = static_cast<int8_t>(Random(-127, 127));
    for (QueryCode& query : queries) query.values[i] = static_cast<int16_t>(Random(-180, 180));
  }
  for (size_t count = 1; count <= queries.size(); ++count) {
    std::vector<int32_t> best(32);
    BestProducts(blocks, std::span(queries).first(count), best.data());
    for (int code = 0; code < 32; ++code) {
      int plain = INT32_MIN;
      for (size_t q = 0; q < count; ++q) {
        int product = 0;
        for (int i = 0; i < kCodeSize; ++i)
          product += blocks[code / 16].At(code % 16, i) * queries[q].values[i];
        plain = std::max<int>(plain, product * kMostQueries + static_cast<int>(q));
      }
      ASSERT_EQ(best[code], plain);
    }
  }
}

TEST_P(EveryVectorTarget, ProjectionsMatchThePlainLoop) {
  std::vector<float> input(37), basis(input.size() * kCodeSize);
  for (float& value : input) value = Random(-9, 9);
  for (float& value : basis) value = Random(-9, 9);
  std::array<float, kCodeSize> code{}, plain{};
  Project(input, basis.data(), code);
  for (size_t i = 0; i < basis.size(); ++i) plain[i % kCodeSize] += input[i / kCodeSize] * basis[i];
  EXPECT_EQ(code, plain);

  std::vector<float> rest = input;
  SubtractProjection(code, basis.data(), rest);
  for (size_t i = 0; i < basis.size(); ++i) input[i / kCodeSize] -= code[i % kCodeSize] * basis[i];
  EXPECT_EQ(rest, input);
}

TEST_P(EveryVectorTarget, AWarpedRampIsTheRampWhereTheLensLooks) {
  GreyImage ramp(kSize);
  for (size_t i = 0; i < ramp.pixels.size(); ++i) ramp.pixels[i] = i % kSize.width + i / kSize.width / 2;
  const Plane drawn = canvas_.Draw(ramp), half = Halve(drawn);
  for (int y = 20; y < 90; y += 7) {
    for (int x = 10; x < 130; x += 3) {
      const Pixel at = *Projector(kCamera, kSize).Project(canvas_.shape().DirectionAt(x, y));
      ASSERT_NEAR(drawn.Row(y)[x], at.x + at.y / 2 - 0.25, 0.3);
      const int top = y & ~1, left = x & ~1;
      ASSERT_NEAR(4 * half.Row(y / 2)[x / 2],
                  drawn.Row(top)[left] + drawn.Row(top)[left + 1] + drawn.Row(top + 1)[left] +
                      drawn.Row(top + 1)[left + 1],
                  1e-3);
    }
  }
}

TEST_P(EveryVectorTarget, LocalContrastMatchesThePlainLoop) {
  Witness view = At({3, 2.5, 0.4});
  const Plane& grey = view.frame.Grey(0);
  const auto detail = [&](int x, int y) {
    double sum = 0;
    for (int i = -3; i <= 3; ++i) {
      for (int j = -3; j <= 3; ++j) {
        sum += grey.Row(y + i)[x + j] *
               (std::max(0, 2 - std::abs(i)) * std::max(0, 2 - std::abs(j)) / 16.0 - 1.0 / 49);
      }
    }
    return sum;
  };
  const ContrastImage contrast = LocalContrast(grey, canvas_.seen(0), 2);
  for (int n = 0; n < 100; ++n) {
    const int x = Random(10, 130), y = Random(15, 95);
    double variance = 4;
    for (int i = 0; i < 49; ++i) variance += std::pow(detail(x + i % 7 - 3, y + i / 7 - 3), 2) / 49;
    ASSERT_NEAR(contrast.At(x, y),
                std::clamp(ContrastImage::kUnit * detail(x, y) / std::sqrt(variance), -127.0, 127.0), 0.6);
  }
}

TEST_P(EveryVectorTarget, StripesFallInTheirOwnOrientation) {
  Plane stripes({72, 56}, false), seen({72, 56}, false);
  for (int y = 0; y < 56; ++y) {
    for (int x = 0; x < PaddedCount(72); ++x) {
      stripes.Row(y)[x] = 10.0F * y;
      seen.Row(y)[x] = 1;
    }
  }
  const Cells cells = OrientationCells(stripes, seen, {.size = {9, 7}, .orientations = 6, .noise = 5});
  const float* middle = cells.Column(4) + 3 * cells.channels();
  for (int channel = 0; channel < cells.channels(); ++channel) {
    EXPECT_NEAR(middle[channel], channel == 3 || channel == 7 ? 20.0 / 25 : 0, 1e-3) << channel;
  }
}

TEST_P(EveryVectorTarget, PointsLandWherePlainGeometryPutsThem) {
  const CanvasShape all_round = {256, 64, 256 / (2 * std::numbers::pi_v<float>), 127.5F, 31.5F, 1};
  const Eye from{{1, 2, 2.5}}, to{{1.3, 1.8, -3}};
  std::vector<Point> points(53);
  for (Point& point : points)
    point = {.column = static_cast<uint16_t>(Random(0, 255)),
             .inverse_range = static_cast<uint16_t>(Random(0, 16000)),
             .row = static_cast<uint8_t>(Random(0, 62))};
  Cloud cloud;
  cloud.Append(points, all_round, from);
  Comparison landed;
  Compare(cloud, to, {At({3, 2.5, 0}).frame.Contrast(0), all_round}, landed);
  for (size_t i = 0; i < points.size(); ++i) {
    const double range = 1 / (points[i].inverse_range * Point::kInverseRangeUnit + 1e-9);
    const Direction ray = all_round.DirectionAt(points[i].column + 0.5, points[i].row + 0.5);
    const Pose2 seen = to.pose.Inverse() * from.pose * Pose2{range * ray[0], range * ray[1]};
    EXPECT_NEAR(landed.column[i], 127.5 - all_round.pixels_per_rad * std::atan2(seen.y, seen.x), 0.02);
    EXPECT_NEAR(
        landed.row[i],
        31.5 - all_round.pixels_per_rad * 2 * std::tan(std::atan2(range * ray[2], Distance(seen, {})) / 2),
        0.02);
  }
}

TEST_P(EveryVectorTarget, DepthScanAndAlignmentRecoverAKnownPose) {
  Witness view = At({3, 2.5, 0.4}), query = At({3.2, 2.25, 0.55});
  std::vector<Witness> neighbours;
  for (const Pose2& step : {Pose2{0, 0.4}, {0, -0.4}, {-0.4, 0.2}, {0.3, -0.2}})
    neighbours.push_back(At(view.eye.pose * step));
  const ViewPoints points = ChoosePoints(view, neighbours, SweepDepths(view, neighbours, {}));
  Eye eye = view.eye;
  Cloud cloud;
  for (int level = kLevels - 1; level >= 0; --level) {
    cloud = {};
    cloud.Append(points[level], view.frame.shape(level), view.eye);
    if (level == Scanner::kLevel) eye = Scanner(query.frame).Scan(cloud, eye, 0.6).eye;
    eye = Align(cloud, level, query.frame, eye, 8).eye;
  }
  EXPECT_LT(Distance(eye.pose, query.eye.pose), 0.03);
  EXPECT_LT(HeadingGap(eye.pose, query.eye.pose), Radians(0.6));
  Judge judge(query.frame);
  EXPECT_GT(judge.Rate(cloud, 0, query.frame, eye).Quality(),
            1.5 * judge.Rate(cloud, 0, query.frame, view.eye).Quality());
}

TEST_P(EveryVectorTarget, PatchesFindAKnownShift) {
  const SketchShape shape({128, 64, 100, 63.5F, 31.5F, 0});
  std::vector<int8_t> view(shape.values()), frame(shape.values());
  for (int8_t& value : view) value = static_cast<int8_t>(Random(-90, 90));
  const size_t coarse = shape.coarse_values(), fine = shape.fine_values();  // An eighth of each is 16 pixels.
  std::copy_n(view.begin(), coarse - coarse / 8, frame.begin() + coarse / 8);
  std::copy_n(view.begin() + coarse, fine - fine / 8, frame.begin() + coarse + fine / 8);
  const PatchMatcher::Result result = PatchMatcher(shape, frame).Compare(view);
  EXPECT_EQ(result.shift_pixels, 16);
  EXPECT_NEAR(result.rigid, std::sqrt(7.0 / 8), 0.01);
  EXPECT_GT(result.flexible, 0.6);
}

}  // namespace
}  // namespace bearings
