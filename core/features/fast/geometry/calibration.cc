#include "core/features/fast/geometry/calibration.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <map>

#include "core/features/fast/geometry/degrade.h"
#include "core/image/resize.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {
namespace {

using Vector = Eigen::Matrix<double, Calibration::kFeatures, 1>;
using Matrix = Eigen::Matrix<double, Calibration::kFeatures, Calibration::kFeatures>;

/// One search: the features of each fit, and which fit was right, or -1.
struct Trial {
  std::vector<Calibration::Features> fits;
  int right = -1;
  double squared_error = 0;  ///< Of the right fit, in its own standard deviations.
};

/// Maximizes the likelihood of the trials under a Gaussian prior, by Newton's method. It is concave.
Vector FitWeights(const std::vector<Trial>& trials, const Vector& prior) {
  // A degraded survey is only a stand-in for another day, so it takes many trials to move a weight far.
  constexpr double kPriorSigma = 0.14;
  Vector weights = prior;
  for (int step = 0; step < 20; ++step) {
    Matrix curvature = Matrix::Identity() / (kPriorSigma * kPriorSigma);
    Vector slope = curvature * (prior - weights);
    for (const Trial& trial : trials) {
      Vector mean = Vector::Zero();
      Matrix moments = Matrix::Zero();
      double total = 1;
      for (const Calibration::Features& fit : trial.fits) {
        const Eigen::Map<const Vector> features(fit.data());
        const double odds = std::exp(std::min(50.0, weights.dot(features)));
        total += odds;
        mean += odds * features;
        moments += odds * features * features.transpose();
      }
      mean /= total;
      if (trial.right >= 0) slope += Eigen::Map<const Vector>(trial.fits[trial.right].data());
      slope -= mean;
      curvature += moments / total - mean * mean.transpose();
    }
    weights += curvature.ldlt().solve(slope) / 2;
  }
  return weights;
}

void LowerRarity(const Agreement& elsewhere, const CanvasShape& shape, std::vector<Point>& points) {
  constexpr int kCell = Judge::kCellPixels;
  for (Point& point : points) {
    const int column = std::min<int>(point.column, shape.width - 1),
              row = std::min<int>(point.row, shape.height - 1);
    const float unexplained = 1 - elsewhere.cells[row / kCell * (shape.width / kCell) + column / kCell];
    point.rarity = std::min<long>(point.rarity, std::lround(unexplained * unexplained * Point::kRarest));
  }
}

}  // namespace

Matcher SelfTest::Hiding(int view, double radius, const GreyImage& image) const {
  Matcher matcher(index, scene, images.canvas(view), image, scene.eye(view).height);
  matcher.Restrict([this, view, radius](int other) {
    return Distance(map.view(view).pose, map.view(other).pose) > radius;
  });
  return matcher;
}

double SelfTest::OwnSpot() const { return std::max(0.3 * map.spacing(), 0.09 * scene.reach()); }

bool SelfTest::IsNear(const Fit& fit, int view, double tolerances) const {
  const Pose2 &found = fit.alignment.eye.pose, &truth = scene.eye(view).pose;
  return Distance(found, truth) <= tolerances * map.info().tolerance &&
         HeadingGap(found, truth) <= tolerances * kHeadingToleranceRad;
}

LookAlikes MeasureLookAlikes(const SelfTest& test, std::span<ViewPoints> points) {
  const Map& map = test.map;
  std::vector<Twins> twins(map.view_count());
  std::vector<float> smoothed(map.view_count());
  ParallelFor("Finding look-alikes", test.options.listener, map.view_count(), [&](int view) {
    const double hidden = std::max(0.55 * test.scene.reach(), 2 * map.info().tolerance);
    for (const Fit& fit : test.Hiding(view, hidden, test.images.image(view)).Search()) {
      if (test.IsNear(fit, view, 2)) continue;
      // Fits come in order of Quality.
      if (Twin* vacant = std::ranges::find(twins[view], 0.0, &Twin::quality); vacant != twins[view].end())
        *vacant = {fit.alignment.eye.pose, fit.agreement.Quality()};
      LowerRarity(fit.agreement, test.scene.shape(), points[view][0]);
    }
  });
  ParallelFor(map.view_count(), [&](int view) {
    const Pose2& pose = map.view(view).pose;
    std::map<int, std::pair<float, int>> surveys;  // The mean of each, and its count.
    for (const int other : map.ViewsNear(pose, 0.36 * test.scene.reach())) {
      if (!test.scene.shape().wraps &&
          HeadingGap(pose, map.view(other).pose) > test.scene.shape().WidthRad() / 2)
        continue;
      auto& [mean, count] = surveys[map.view(other).survey];
      mean += (static_cast<float>(twins[other].front().quality) - mean) / ++count;
    }
    // A night survey of one aisle does not show that the next is its twin, but the day survey of both does.
    for (const auto& [survey, level] : surveys) smoothed[view] = std::max(smoothed[view], level.first);
  });
  return {std::move(smoothed), std::move(twins)};
}

Calibration Calibrate(const SelfTest& test, const Confidence& start) {
  constexpr int kMostTrials = 900, kOutsideEvery = 12;
  constexpr double kTwin = 0.55;  // In Quality.
  const int views = test.map.view_count(), count = std::min(kMostTrials, 2 * views);
  std::vector<Trial> trials(count);
  ParallelFor("Calibrating confidence", test.options.listener, count, [&](int i) {
    const int view = static_cast<int>(int64_t{i} * views / count);
    if (test.scene.Points(view, 0).empty()) return;
    const GreyImage &own = test.images.image(view), &other = test.images.image((view + views / 2) % views);
    const GreyImage image = Degrade(own, Resize(other, own.size), i % 5 / 4.0, test.options.seed + i);
    const bool outside = i % kOutsideEvery == 0;
    // Hiding one of two twins would teach that a perfect fit is often wrong, on a map that has both.
    if (outside && start.look_alike(view) > kTwin) return;
    Trial& trial = trials[i];
    Matcher matcher = test.Hiding(view, outside ? 2 * test.scene.reach() : test.OwnSpot(), image);
    for (const Fit& fit : matcher.Search(std::bind_front(&Confidence::Settles, &start))) {
      if (test.IsNear(fit, view, 1)) {
        if (trial.right >= 0) continue;
        trial.right = static_cast<int>(trial.fits.size());
        const Gaussian where = start.Where(fit);
        trial.squared_error =
            Whitener(where.covariance).SquaredDistance(where.pose, test.scene.eye(view).pose);
      }
      trial.fits.push_back(start.FeaturesOf(fit));
    }
  });

  Calibration calibration = start.calibration();
  Eigen::Map<Vector> weights(calibration.weights.data());
  weights = FitWeights(trials, weights);
  std::vector<double> errors;
  for (const Trial& trial : trials) {
    if (trial.right >= 0) errors.push_back(trial.squared_error);
  }
  constexpr double kChiSquared3At90 = 6.25;
  if (errors.size() >= 20)
    calibration.covariance_scale *= std::clamp(Quantile(errors, 0.9) / kChiSquared3At90, 1.0, 50.0);
  return calibration;
}

}  // namespace bearings
