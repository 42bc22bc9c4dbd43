#include "core/features/fast/geometry/reconstruction.h"

#include <algorithm>

#include "core/features/fast/geometry/agreement.h"
#include "core/features/fast/geometry/align.h"
#include "core/features/fast/geometry/neighbours.h"
#include "core/features/fast/geometry/points.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// How an eye should move, in its own axes: ahead, left, yaw, pitch and roll.
using Correction = std::array<double, 5>;

constexpr double kNearestRange = 0.45;  ///< A robot keeps about this far from things.

class Reconstructor {
 public:
  Reconstructor(const Map& map, const ViewImages& images, const TrainListener& listener)
      : map_(map), images_(images), listener_(listener) {
    const Pose2 robot_from_eye = EyeOnRobot(map.info().surveys.front().camera);
    for (const View& view : map.views()) result_.eyes.push_back({view.pose * robot_from_eye});
    result_.points.resize(images.count());
    const Neighbours neighbours(result_.eyes, images.shape(), map.spacing());
    neighbours_.resize(images.count());
    ParallelFor(map.view_count(), [&](int view) { neighbours_[view] = neighbours.Of(view); });
    options_.nearest = std::max(kNearestRange, map.spacing() / 2);
  }

  /// The floor is the level below the camera at which many points lie, if there is one. It is measured
  /// because a mount's height is often missing, or counted from the axle.
  void FindFloor() {
    constexpr int kSamples = 64;
    // A level is a band of drops within 12%, of points at least 9° below the horizon. It is the floor if it
    // has 15% of them, and most of the rest are above it.
    constexpr double kBand = 1.12, kLeastDip = 0.15, kLeastShare = 0.15;
    const int samples = std::min(kSamples, map_.view_count());
    std::vector<std::vector<double>> drops(samples);
    ParallelFor(samples, [&](int sample) {
      const int view = static_cast<int>(int64_t{sample} * map_.view_count() / samples);
      Cloud cloud;
      cloud.Append(PointsOf(view)[0], images_.shape(), result_.eyes[view]);
      for (int i = 0; i < cloud.count(); ++i) {
        const float z = cloud[Cloud::kZ][i], w = cloud[Cloud::kW][i];
        if (z < -kLeastDip && w > 0) drops[sample].push_back(-z / w);
      }
    });
    std::vector<double> all;
    for (const std::vector<double>& some : drops) all.insert(all.end(), some.begin(), some.end());
    std::ranges::sort(all);
    size_t most = 0, start = 0;
    for (size_t low = 0, high = 0; low < all.size(); ++low) {
      while (high < all.size() && all[high] < kBand * all[low]) ++high;
      if (high - low > most) std::tie(most, start) = std::pair(high - low, low);
    }
    const bool lowest = all.size() - start - most < 0.5 * all.size();
    if (most > 100 && most > kLeastShare * all.size() && lowest) options_.floor_drop = all[start + most / 2];
  }

  void FindPoints(std::string_view stage) {
    ParallelFor(stage, listener_, map_.view_count(),
                [&](int view) { result_.points[view] = PointsOf(view); });
  }

  /// Aligns each view to two halves of its neighbours. What both halves ask for is the view's own error,
  /// and what they disagree on is that of the alignment, so a survey that is exact is left as it is.
  void CorrectEyes() {
    std::vector<std::optional<std::array<Correction, 2>>> asked(images_.count());
    ParallelFor("Checking poses", listener_, map_.view_count(), [&](int view) {
      Pyramid frame = images_.Draw(view);
      const std::optional<Correction> first = Ask(view, 0, frame), second = Ask(view, 1, frame);
      if (first && second) asked[view] = {*first, *second};
    });
    Correction own_variance{}, noise_variance{};
    for (size_t axis = 0; axis < own_variance.size(); ++axis) {
      std::vector<double> sums, differences;
      for (const auto& halves : asked) {
        if (!halves) continue;
        sums.push_back(std::abs((*halves)[0][axis] + (*halves)[1][axis]) / 2);
        differences.push_back(std::abs((*halves)[0][axis] - (*halves)[1][axis]) / 2);
      }
      constexpr double kSigmaPerMedian = 1.4826;
      noise_variance[axis] = std::pow(kSigmaPerMedian * Median(differences), 2);
      // The halves share some errors too, so twice their disagreement is put down to the alignment.
      own_variance[axis] =
          std::max(0.0, std::pow(kSigmaPerMedian * Median(sums), 2) - 2.0 * noise_variance[axis]);
    }
    result_.position_noise = std::sqrt((own_variance[0] + own_variance[1]) / 2);
    result_.yaw_noise_rad = std::sqrt(own_variance[2]);

    for (size_t view = 0; view < asked.size(); ++view) {
      if (!asked[view]) continue;
      Correction move{};
      for (size_t axis = 0; axis < move.size(); ++axis) {
        const double a = (*asked[view])[0][axis], b = (*asked[view])[1][axis];
        const double doubt = noise_variance[axis] + (a - b) * (a - b) / 4;
        constexpr double kShare = 0.85;  // The neighbours are moving towards this view too.
        move[axis] = kShare * (a + b) / 2 * own_variance[axis] / (own_variance[axis] + doubt + 1e-18);
      }
      Eye& eye = result_.eyes[view];
      eye = {eye.pose * Pose2{move[0], move[1], move[2]}, eye.pitch + move[3], eye.roll + move[4]};
    }
  }

  Reconstruction Finish() { return std::move(result_); }

 private:
  ViewPoints PointsOf(int view) const {
    if (neighbours_[view].empty()) return {};
    Witness own{result_.eyes[view], images_.Draw(view)};
    std::vector<Witness> others;
    for (const int other : neighbours_[view]) others.push_back({result_.eyes[other], images_.Draw(other)});
    return ChoosePoints(own, others, SweepDepths(own, others, options_));
  }

  std::optional<Correction> Ask(int view, size_t half, Pyramid& frame) const {
    const Eye& stated = result_.eyes[view];
    Eye eye = stated;
    Cloud cloud;
    for (int level = kLevels - 1; level >= 0; --level) {
      cloud = {};
      for (size_t i = 0; i < neighbours_[view].size(); ++i) {
        const int other = neighbours_[view][i];
        if ((i + 1) / 2 % 2 == half)
          cloud.Append(result_.points[other][level], frame.shape(level), result_.eyes[other]);
      }
      eye = Align(cloud, level, frame, eye, 6).eye;
    }
    const Agreement agreement = Judge(frame).Rate(cloud, 0, frame, eye);
    if (agreement.explained < 10 + agreement.contradicted) return std::nullopt;
    const Pose2 move = stated.pose.Inverse() * eye.pose;
    return Correction{move.x, move.y, move.yaw, eye.pitch - stated.pitch, eye.roll - stated.roll};
  }

  const Map& map_;
  const ViewImages& images_;
  const TrainListener& listener_;
  DepthOptions options_;
  std::vector<std::vector<int>> neighbours_;
  Reconstruction result_;
};

}  // namespace

Reconstruction Reconstruct(const Map& map, const ViewImages& images, const TrainListener& listener) {
  Reconstructor reconstructor(map, images, listener);
  reconstructor.FindFloor();
  reconstructor.FindPoints("Finding depth");
  reconstructor.CorrectEyes();
  reconstructor.FindPoints("Refining depth");
  return reconstructor.Finish();
}

}  // namespace bearings
