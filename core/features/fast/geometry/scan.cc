#include "core/features/fast/geometry/scan.h"

#include <algorithm>

#include "core/map/median.h"

namespace bearings {
namespace {

constexpr int kDirections = SlopeResponses::kDirections, kTurns = SlopeResponses::kTurns;
constexpr float kDiagonal = std::numbers::sqrt2_v<float> / 2;
constexpr std::array<float, kDirections> kCosines = {1,  kDiagonal,  0, -kDiagonal,
                                                     -1, -kDiagonal, 0, kDiagonal};
constexpr float kFullResponse = 100;

float Along(int direction, float across, float down) {
  return kCosines[direction] * across + kCosines[(direction + 6) % kDirections] * down;
}

int DirectionOf(float across, float down) {
  constexpr float kTangent = 0.41421F;  // Of 22.5°.
  if (std::abs(down) < kTangent * std::abs(across)) return across > 0 ? 0 : 4;
  if (std::abs(across) < kTangent * std::abs(down)) return down > 0 ? 2 : 6;
  return down > 0 ? (across > 0 ? 1 : 3) : (across > 0 ? 7 : 5);
}

}  // namespace

Scanner::Scanner(Pyramid& frame) {
  const ContrastImage& image = frame.Contrast(kLevel);
  const auto [width, height] = image.size;
  responses_.shape = frame.shape(kLevel);
  responses_.shape.centre_column -= 0.5F;  // Looks are at the corners of pixels.
  responses_.shape.horizon_row -= 0.5F;
  const int stride = responses_.stride = width + 2 * kTurns;
  responses_.values.resize(static_cast<size_t>(kDirections) * (height + 2) * stride);
  std::vector<float> across(width), down(width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Look look = Look::AtCorner(image, x, y);
      // A clear slope counts as 1 however steep it is.
      const float scale = 1 / std::sqrt(look.Steepness() + 600.0F);
      across[x] = look.across * scale;
      down[x] = look.down * scale;
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      int8_t* row =
          &responses_.values[(static_cast<size_t>(direction) * (height + 2) + y + 1) * stride + kTurns];
      for (int x = 0; x < width; ++x) {
        const float cosine = Along(direction, across[x], down[x]);
        row[x] = static_cast<int8_t>(kFullResponse * cosine * std::abs(cosine) * (cosine > 0 ? 1 : -0.35F));
      }
      for (int i = 0; responses_.shape.wraps && i < kTurns; ++i) {
        row[width + i] = row[i % width];
        row[-1 - i] = row[width - 1 - i % width];
      }
    }
  }
}

Scanner::Result Scanner::Scan(const Cloud& cloud, const Eye& guess, double radius) const {
  Result best{guess, 0};
  if (cloud.count == 0) return best;
  const CanvasShape& shape = responses_.shape;
  std::vector<int32_t> planes(cloud.padded_count());
  for (int i = 0; i < cloud.count; ++i) {
    planes[i] = DirectionOf(cloud.across[i], cloud.down[i]) * (shape.height + 2) * responses_.stride;
  }
  // A step moves the nearer points by about two pixels, most of which a turn makes up for.
  const int kMostSteps = 4;
  const double nearness = Quantile(std::vector(cloud.w.begin(), cloud.w.begin() + cloud.count), 0.7);
  const double step = std::min(radius / 2, 2.2 / (shape.pixels_per_rad * nearness + 1e-9));
  const int steps = std::min<int>(kMostSteps, std::lround(radius / step));

  EyeFromCloud eye(guess, cloud);
  const std::array<float, 3> centre = eye.position;
  const float mean_column = MeanColumn(cloud, eye, shape);
  const auto consider = [&](double east, double north) {
    eye.position = {static_cast<float>(centre[0] + east), static_cast<float>(centre[1] + north), centre[2]};
    const TurnScores scores = ScoreTurns(cloud, planes, eye, responses_, mean_column);
    const auto* const top = std::ranges::max_element(scores.sums);
    const double score = *top / (kFullResponse * std::sqrt(cloud.count + 20.0));
    if (score <= best.score) return;
    const double turn = (scores.first_shift + (top - scores.sums.begin())) / shape.pixels_per_rad;
    best.eye.pose = {guess.pose.x + east, guess.pose.y + north, WrapAngle(guess.pose.yaw + turn)};
    best.score = score;
  };
  for (int i = -steps; i <= steps; ++i) {
    for (int j = -steps; j <= steps; ++j) {
      if (i * i + j * j <= steps * (steps + 1)) consider(i * step, j * step);
    }
  }
  const double east = best.eye.pose.x - guess.pose.x, north = best.eye.pose.y - guess.pose.y;
  for (const double i : {-0.4, 0.4}) {
    for (const double j : {-0.4, 0.4}) consider(east + i * step, north + j * step);
  }
  return best;
}

}  // namespace bearings
