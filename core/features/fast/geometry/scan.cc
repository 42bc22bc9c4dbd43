#include "core/features/fast/geometry/scan.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/fast/geometry/scan.cc"
#include <hwy/foreach_target.h>

#include "core/features/fast/geometry/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bearings::HWY_NAMESPACE {
namespace {

constexpr int kDirections = SlopeResponses::kDirections, kTurns = SlopeResponses::kTurns;
constexpr int kMostVoters = 256;
constexpr float kFullResponse = 100;

/// The votes of one cloud, for any position of the eye.
class Ballot {
 public:
  Ballot(const Cloud& cloud, const Eye& guess, const SlopeResponses& responses)
      : cloud_(cloud),
        count_(std::min(cloud.count(), kMostVoters)),
        responses_(responses),
        eye_(guess, cloud),
        centre_(eye_.position) {
    for (int first = 0; first < count_; first += kLanes) {
      const Floats angle = Atan2(Load(cloud[Cloud::kDown] + first), Load(cloud[Cloud::kAcross] + first));
      const Ints direction =
          hn::NearestInt(angle * All(kDirections / (2 * kPi))) & hn::Set(kInt, kDirections - 1);
      hn::StoreU(direction * hn::Set(kInt, (responses.shape.height + 2) * responses.stride), kInt,
                 planes_ + first);
    }
    mean_column_ = Project();
  }

  struct Tally {
    int votes = 0;
    int turn_pixels = 0;
  };

  /// The best of kTurns turns for an eye that has stepped from the guess. They are those that keep the
  /// points where they were on average, since a step aside looks much like a turn.
  Tally Count(double east, double north) {
    eye_.position = {static_cast<float>(centre_[0] + east), static_cast<float>(centre_[1] + north),
                     centre_[2]};
    const float drift = mean_column_ - Project();
    const int first_turn =
        (responses_.shape.wraps ? 0 : static_cast<int>(std::nearbyint(drift))) - kTurns / 2;
    for (int first = 0; first < count_; first += kLanes) {
      const Floats column =
          Clamp(Load(columns_ + first) + All(first_turn + kTurns), 0, responses_.shape.width + kTurns);
      hn::StoreU(hn::LoadU(kInt, offsets_ + first) + hn::NearestInt(column), kInt, offsets_ + first);
    }
    const hn::CappedTag<int16_t, kTurns> wide;
    const hn::Rebind<int8_t, decltype(wide)> narrow;
    int16_t sums[kTurns];
    for (size_t turn = 0; turn < kTurns; turn += hn::Lanes(wide)) {
      auto even = hn::Zero(wide), odd = hn::Zero(wide);
      const int8_t* values = responses_.values.data() + turn;
      for (int i = 0; i + 1 < count_; i += 2) {
        even += hn::PromoteTo(wide, hn::LoadU(narrow, values + offsets_[i]));
        odd += hn::PromoteTo(wide, hn::LoadU(narrow, values + offsets_[i + 1]));
      }
      hn::StoreU(even + odd, wide, sums + turn);
    }
    int best = 0;
    for (int turn = 0; turn < kTurns; ++turn) best = std::max(best, sums[turn] * kTurns + turn);
    return {best / kTurns, first_turn + best % kTurns};
  }

 private:
  /// Finds each point's column and row, and returns the mean column.
  float Project() {
    Floats sum = All(0);
    Projected batch[kBatch];
    for (int first = 0; first < count_; first += kLanes) {
      const int at = first / kLanes % kBatch;
      if (at == 0) ProjectBatch(cloud_, first, count_, eye_, responses_.shape, batch);
      const Projected& p = batch[at];
      sum += hn::IfThenElseZero(hn::Iota(kFloat, 0) < All(count_ - first), p.column);
      Store(p.column, columns_ + first);
      const Ints row = hn::NearestInt(Clamp(p.row + All(1), 0, responses_.shape.height + 1));
      hn::StoreU(hn::LoadU(kInt, planes_ + first) + row * hn::Set(kInt, responses_.stride), kInt,
                 offsets_ + first);
    }
    return Total(sum) / count_;
  }

  const Cloud& cloud_;
  int count_;
  const SlopeResponses& responses_;
  EyeFromCloud eye_;
  std::array<float, 3> centre_;
  float mean_column_ = 0;
  float columns_[kMostVoters];
  int32_t planes_[kMostVoters], offsets_[kMostVoters];
};

}  // namespace

void Respond(const ContrastImage& image, SlopeResponses& responses) {
  // Above this steepness a slope counts in full. An edge that has turned from dark to light, as a window
  // does at night, still counts for a part.
  constexpr float kClearSlope = 600.0F, kReversed = 0.35F;
  const auto [width, height] = image.size;
  std::vector<float> across(PaddedCount(width)), down(across.size());
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Look look = Look::AtCorner(image, x, y);
      across[x] = look.across;
      down[x] = look.down;
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      constexpr float kHalf = std::numbers::sqrt2_v<float> / 2;
      constexpr float kCosines[kDirections] = {1, kHalf, 0, -kHalf, -1, -kHalf, 0, kHalf};
      int8_t* row =
          &responses
               .values[(static_cast<size_t>(direction) * (height + 2) + y + 1) * responses.stride + kTurns];
      for (int x = 0; x < width; x += kLanes) {
        const Floats a = Load(&across[x]), d = Load(&down[x]);
        const Floats along =
            hn::MulAdd(a, All(kCosines[direction]), d * All(kCosines[(direction + 6) % kDirections]));
        const Floats full =
            hn::IfThenElse(along > All(0), All(kFullResponse), All(kReversed * kFullResponse));
        const hn::Rebind<int8_t, IntTag> bytes;
        hn::StoreU(
            hn::DemoteTo(bytes, hn::NearestInt(full * along * along / (a * a + d * d + All(kClearSlope)))),
            bytes, row + x);
      }
      for (int i = 0; responses.shape.wraps && i < kTurns; ++i) {
        row[width + i] = row[i % width];
        row[-1 - i] = row[width - 1 - i % width];
      }
    }
  }
}

Scanner::Result ScanPoses(const SlopeResponses& responses, const Cloud& cloud, const Eye& guess,
                          double radius) {
  if (cloud.count() == 0) return {guess, 0};
  // A step moves a typical point by this many pixels, most of which a turn makes up for.
  constexpr int kMostSteps = 3;
  constexpr double kStepPixels = 2.5;
  const double pixels_per_rad = responses.shape.pixels_per_rad;
  Floats nearness = All(0);
  for (int first = 0; first < cloud.count(); first += kLanes) nearness += Load(cloud[Cloud::kW] + first);
  const double step =
      std::min(radius / 2, kStepPixels * cloud.count() / (pixels_per_rad * Total(nearness) + 1e-9));
  const int steps = std::min<int>(kMostSteps, std::lround(radius / step));

  Ballot ballot(cloud, guess, responses);
  Ballot::Tally best;
  double best_east = 0, best_north = 0;
  const auto consider = [&](double east, double north) {
    if (const Ballot::Tally tally = ballot.Count(east, north); tally.votes > best.votes) {
      best = tally;
      best_east = east;
      best_north = north;
    }
  };
  for (int i = -steps; i <= steps; ++i) {
    for (int j = -steps; j <= steps; ++j) {
      if (i * i + j * j <= steps * (steps + 1)) consider(i * step, j * step);
    }
  }
  const double east = best_east, north = best_north;
  for (const double i : {-0.4, 0.4}) {
    for (const double j : {-0.4, 0.4}) consider(east + i * step, north + j * step);
  }
  Scanner::Result result{guess, best.votes / (kFullResponse * std::sqrt(cloud.count() + 20.0))};
  result.eye.pose = {guess.pose.x + best_east, guess.pose.y + best_north,
                     WrapAngle(guess.pose.yaw + best.turn_pixels / pixels_per_rad)};
  return result;
}

}  // namespace bearings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bearings {

HWY_EXPORT(Respond);
HWY_EXPORT(ScanPoses);

Scanner::Scanner(Pyramid& frame) : responses_{frame.shape(kLevel)} {
  CanvasShape& shape = responses_.shape;
  shape.centre_column -= 0.5F;  // Looks are at the corners of pixels.
  shape.horizon_row -= 0.5F;
  responses_.stride = shape.width + 2 * SlopeResponses::kTurns;
  responses_.values.resize(static_cast<size_t>(SlopeResponses::kDirections) * (shape.height + 2) *
                           responses_.stride);
  HWY_DYNAMIC_DISPATCH(Respond)(frame.Contrast(kLevel), responses_);
}

Scanner::Result Scanner::Scan(const Cloud& cloud, const Eye& guess, double radius) const {
  return HWY_DYNAMIC_DISPATCH(ScanPoses)(responses_, cloud, guess, radius);
}

}  // namespace bearings
#endif
