#include "core/features/fast/geometry/points.h"

#include <algorithm>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {
namespace {

/// A point is compared together with the looks beside it, since one look alone fits in many places.
constexpr std::array<std::array<int, 2>, 5> kPattern = {{{0, 0}, {-2, -1}, {2, 1}, {-1, 2}, {1, -2}}};

constexpr float kNoiseEnergy = 400;     ///< Keeps two faint looks from correlating perfectly.
constexpr float kUnseenReward = 0.05F;  ///< What chance gives a neighbour that does see the spot.
/// What another surface's range, or a slightly different one, must gain to be taken.
constexpr float kToJump = 0.3F, kToNudge = 0.02F;

struct Spot {
  Point point;
  float inverse_range = 0;
  float step = 0;    ///< Of the depth map there.
  float reward = 0;  ///< As in the sweep, at `inverse_range`.
  float worth = 0;
};

/// The steepest corner in each square of a grid that has about twice as many squares as `count`.
std::vector<Spot> SteepSpots(const ContrastImage& image, int count) {
  constexpr int kLeastSteepness = 14 * 14;
  const auto [width, height] = image.size;
  const int side = std::max(2, static_cast<int>(std::sqrt(width * height / (1.8 * count))));
  std::vector<Spot> spots;
  for (int top = 0; top < height; top += side) {
    for (int left = 0; left < width; left += side) {
      Point best;
      for (int y = top; y < std::min(top + side, height); ++y) {
        for (int x = left; x < std::min(left + side, width); ++x) {
          const Point point = Point::At(image, x, y);
          if (point.look.Steepness() > best.look.Steepness()) best = point;
        }
      }
      if (best.look.Steepness() >= kLeastSteepness) spots.push_back({best});
    }
  }
  return spots;
}

/// Scores ranges for a level's spots against the neighbours.
class Trial {
 public:
  Trial(Witness& view, std::span<Witness> neighbours, int level, const std::vector<Spot>& spots)
      : neighbours_(neighbours), level_(level), count_(spots.size()) {
    const ContrastImage& image = view.frame.Contrast(level);
    std::vector<Point> points;
    for (const auto& [right, down] : kPattern) {
      for (const Spot& spot : spots) {
        const int x = std::clamp(spot.point.column + right, 0, image.size.width - 1);
        const int y = std::clamp(spot.point.row + down, 0, image.size.height - 1);
        points.push_back(Point::At(image, x, y));
      }
    }
    cloud_.Append(points, view.frame.shape(level), view.eye);
  }

  std::vector<float> Rewards(const std::vector<float>& inverse_ranges) {
    for (size_t k = 0; k < kPattern.size(); ++k)
      std::ranges::copy(inverse_ranges, cloud_[Cloud::kW] + k * count_);
    std::vector<float> rewards(count_);
    for (Witness& neighbour : neighbours_) {
      Compare(cloud_, neighbour.eye, {neighbour.frame.Contrast(level_), neighbour.frame.shape(level_)},
              comparison_);
      const float *products = comparison_.product.data(), *energies = comparison_.energy.data();
      for (size_t i = 0; i < count_; ++i) {
        float product = products[i], energy = energies[i] + kNoiseEnergy;
        for (size_t k = 0; k < kPattern.size(); ++k) {
          product += products[k * count_ + i];
          energy += energies[k * count_ + i];
        }
        const float correlation = std::max(0.0F, product / energy);
        rewards[i] += energies[i] > 0 ? correlation * correlation * correlation : kUnseenReward;
      }
    }
    return rewards;
  }

 private:
  std::span<Witness> neighbours_;
  int level_;
  size_t count_;
  Cloud cloud_;
  Comparison comparison_;
};

void FindRanges(Trial& trial, const DepthMap& depths, int level, std::vector<Spot>& spots) {
  std::vector<float> tried(spots.size());
  // A change must earn a margin, so that a spot that fits at any range keeps the depth map's.
  const auto keep_better = [&](float margin) {
    const std::vector<float> rewards = trial.Rewards(tried);
    for (size_t i = 0; i < spots.size(); ++i) {
      if (rewards[i] > spots[i].reward + margin)
        std::tie(spots[i].inverse_range, spots[i].reward) = std::pair(tried[i], rewards[i]);
    }
  };
  // An edge often lies between a near surface and a far one, so the ranges on all sides of it are tried.
  for (const auto& [right, down] : {std::pair(0, 0), {-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
    for (size_t i = 0; i < spots.size(); ++i) {
      const int x =
          std::clamp(((2 * spots[i].point.column + 2) << level >> 3) + right, 0, depths.size.width - 1);
      const int y =
          std::clamp(((2 * spots[i].point.row + 2) << level >> 3) + down, 0, depths.size.height - 1);
      tried[i] = depths.inverse_range[y * depths.size.width + x];
      if (right == 0 && down == 0) spots[i].step = depths.step[y * depths.size.width + x];
    }
    keep_better(right == 0 && down == 0 ? -1 : kToJump);
  }
  if (level > 0) return;
  for (const float change : {0.6F, -0.6F, 0.3F, -0.3F}) {
    for (size_t i = 0; i < spots.size(); ++i)
      tried[i] = std::max(0.0F, spots[i].inverse_range + change * spots[i].step);
    keep_better(kToNudge);
  }
}

}  // namespace

ViewPoints ChoosePoints(Witness& view, std::span<Witness> neighbours, const DepthMap& depths) {
  // About what one neighbour gives if it agrees well.
  const float least_reward = 0.4F + kUnseenReward * neighbours.size();
  ViewPoints chosen;
  for (int level = 0; level < kLevels; ++level) {
    std::vector<Spot> spots = SteepSpots(view.frame.Contrast(level), kMostPoints[level]);
    Trial trial(view, neighbours, level, spots);
    FindRanges(trial, depths, level, spots);
    std::erase_if(spots, [&](const Spot& spot) { return spot.reward < least_reward; });
    // Steeper is better; so is more agreement, up to that of two neighbours.
    for (Spot& spot : spots)
      spot.worth = std::min(spot.reward, 2.0F) * std::sqrt(static_cast<float>(spot.point.look.Steepness()));
    std::ranges::stable_sort(spots, std::greater(), &Spot::worth);
    spots.resize(std::min<size_t>(spots.size(), kMostPoints[level]));
    for (Spot& spot : spots) {
      spot.point.inverse_range =
          std::min<long>(UINT16_MAX, std::lround(spot.inverse_range / Point::kInverseRangeUnit));
      chosen[level].push_back(spot.point);
    }
  }
  return chosen;
}

}  // namespace bearings
