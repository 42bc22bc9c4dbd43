#include "core/features/fast/geometry/calibration.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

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

}  // namespace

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
