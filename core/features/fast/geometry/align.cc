#include "core/features/fast/geometry/align.h"

#include <Eigen/Core>
#include <Eigen/LU>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {
namespace {

using Matrix5 = Eigen::Matrix<double, 5, 5>;
using Vector5 = Eigen::Matrix<double, 5, 1>;

/// The error of one residual, in bytes. It is more than their spread, as neighbours err together.
constexpr double kResidualSigma = ContrastImage::kUnit;
/// A ground robot rocks by about this much.
constexpr double kWobbleRad = Radians(1);
/// Keep a step finite in directions that the frame says nothing about.
constexpr double kLongestStep = 0.5, kLargestTurnRad = 0.3;

/// Reweighted steps fall short, because points that are further off count for less.
constexpr double kOverRelaxation = 1.8;
constexpr double kConverged = 0.5;  ///< The squared length of a step, in standard deviations.

/// Turns (ahead, left, yaw) into the map's axes.
Eigen::Matrix3d MapFromEye(const Eye& eye) {
  const double c = std::cos(eye.pose.yaw), s = std::sin(eye.pose.yaw);
  return (Eigen::Matrix3d() << c, -s, 0, s, c, 0, 0, 0, 1).finished();
}

Eigen::Vector3d Offset(const Pose2& pose, const Pose2& from) {
  return {pose.x - from.x, pose.y - from.y, WrapAngle(pose.yaw - from.yaw)};
}

/// Normal equations with pitch and roll eliminated, which leaves only blocks that invert in closed form.
struct Reduced {
  explicit Reduced(const Matrix5& matrix)
      : per_tilt(matrix.bottomRightCorner<2, 2>().inverse()),
        coupling(matrix.topRightCorner<3, 2>() * per_tilt),
        per_pose((matrix.topLeftCorner<3, 3>() - coupling * matrix.bottomLeftCorner<2, 3>()).inverse()) {}

  Vector5 Solve(const Vector5& right) const {
    const Eigen::Vector3d pose = per_pose * (right.head<3>() - coupling * right.tail<2>());
    return (Vector5() << pose, per_tilt * right.tail<2>() - coupling.transpose() * pose).finished();
  }

  Eigen::Matrix2d per_tilt;
  Eigen::Matrix<double, 3, 2> coupling;
  Eigen::Matrix3d per_pose;  ///< The top left of the whole inverse.
};

}  // namespace

Alignment Align(const Cloud& cloud, int level, Pyramid& frame, const Eye& start, int most_steps,
                const std::optional<Gaussian>& prior) {
  const Target target{frame.Contrast(level), frame.shape(level)};
  const Vector5 stiffness =
      Vector5(kLongestStep, kLongestStep, kLargestTurnRad, kWobbleRad, kWobbleRad).array().square().inverse();
  const double per_variance = 1 / (kResidualSigma * kResidualSigma);
  Eigen::Matrix3d pull = Eigen::Matrix3d::Zero();
  if (prior) pull = Eigen::Map<const Eigen::Matrix3d>(prior->covariance.data()).inverse();
  const Pose2 anchor = prior ? prior->pose : start.pose;

  Eye eye = start;
  Matrix5 hessian = stiffness.asDiagonal();
  for (int i = 0; i < most_steps; ++i) {
    const NormalEquations equations = Linearize(cloud, eye, target);
    hessian =
        Eigen::Map<const Eigen::Matrix<float, 5, 5>>(equations.hessian.data()).cast<double>() * per_variance;
    hessian.diagonal() += stiffness;
    Vector5 gradient =
        Eigen::Map<const Eigen::Matrix<float, 5, 1>>(equations.gradient.data()).cast<double>() * per_variance;
    gradient[3] += stiffness[3] * eye.pitch;
    gradient[4] += stiffness[4] * eye.roll;
    const Eigen::Matrix3d axes = MapFromEye(eye);

    Matrix5 with_prior = hessian / kOverRelaxation;
    with_prior.topLeftCorner<3, 3>() += axes.transpose() * pull * axes;
    gradient.head<3>() += axes.transpose() * pull * Offset(eye.pose, anchor);
    const Vector5 step = -Reduced(with_prior).Solve(gradient);
    if (!(step.cwiseAbs().maxCoeff() < 100)) break;
    eye.pose = eye.pose * Pose2{step[0], step[1], step[2]};
    eye.pitch = std::clamp(eye.pitch + step[3], -0.2, 0.2);
    eye.roll = std::clamp(eye.roll + step[4], -0.2, 0.2);
    if (step.dot(hessian * step) < kConverged) break;
  }

  Alignment alignment{eye};
  Eigen::Map<Eigen::Matrix3d> covariance(alignment.measured.covariance.data());
  const Eigen::Matrix3d axes = MapFromEye(eye);
  covariance = axes * Reduced(hessian).per_pose * axes.transpose();
  const Eigen::Vector3d held_back = covariance * pull * Offset(eye.pose, anchor);
  alignment.measured.pose = {eye.pose.x + held_back[0], eye.pose.y + held_back[1],
                             WrapAngle(eye.pose.yaw + held_back[2])};
  return alignment;
}

}  // namespace bearings
