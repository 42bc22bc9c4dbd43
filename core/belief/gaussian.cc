#include "core/belief/gaussian.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace bearings {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// How alike the errors of successive measurements are. A pose measured for ever ends up with this share
/// of one measurement's standard deviation.
constexpr double kErrorCorrelation = 0.6;

Eigen::Map<const Matrix3d> AsMatrix(const Covariance& c) { return Eigen::Map<const Matrix3d>(c.data()); }

Covariance FromMatrix(const Matrix3d& matrix) {
  Covariance covariance;
  Eigen::Map<Matrix3d>(covariance.data()) = (matrix + matrix.transpose()) / 2;
  return covariance;
}

Vector3d Difference(const Pose2& to, const Pose2& from) {
  return {to.x - from.x, to.y - from.y, WrapAngle(to.yaw - from.yaw)};
}

Pose2 Shifted(const Pose2& pose, const Vector3d& by) {
  return {pose.x + by[0], pose.y + by[1], WrapAngle(pose.yaw + by[2])};
}

/// P(|X| <= limit) for X ~ N(offset, sigma^2).
double ProbabilityWithin(double offset, double sigma, double limit) {
  const double scale = 1 / (std::numbers::sqrt2 * std::max(sigma, 1e-12));
  return (std::erf((limit - offset) * scale) + std::erf((limit + offset) * scale)) / 2;
}

}  // namespace

Covariance Sum(const Covariance& a, const Covariance& b) { return FromMatrix(AsMatrix(a) + AsMatrix(b)); }

bool IsCovariance(const Covariance& covariance) {
  const Matrix3d matrix = AsMatrix(covariance);
  return matrix.allFinite() && matrix.isApprox(matrix.transpose(), 1e-6) &&
         matrix.llt().info() == Eigen::Success;
}

double LargestPositionSigma(const Covariance& c) {
  const double half_gap = (c[0] - c[4]) / 2;
  return std::sqrt((c[0] + c[4]) / 2 + std::sqrt(half_gap * half_gap + c[1] * c[1]));
}

Whitener::Whitener(const Covariance& covariance) : information_(FromMatrix(AsMatrix(covariance).inverse())) {}

double Whitener::SquaredDistance(const Pose2& a, const Pose2& b) const {
  const Vector3d difference = Difference(a, b);
  return difference.dot(AsMatrix(information_) * difference);
}

bool SamePose(const Gaussian& a, const Gaussian& b) {
  constexpr double kSquaredDistance = 3;
  const double dx = a.pose.x - b.pose.x, dy = a.pose.y - b.pose.y;
  const double spread = a.covariance[0] + a.covariance[4] + b.covariance[0] + b.covariance[4];
  return dx * dx + dy * dy < kSquaredDistance * spread &&
         Whitener(Sum(a.covariance, b.covariance)).SquaredDistance(a.pose, b.pose) < kSquaredDistance;
}

Gaussian Compose(const Gaussian& map_from_a, const Pose2& a_from_b, const Covariance& step_noise) {
  const Pose2& start = map_from_a.pose;
  const Pose2 end = start * a_from_b;
  Matrix3d by_start = Matrix3d::Identity(), by_step = Matrix3d::Identity();
  by_start(0, 2) = start.y - end.y;
  by_start(1, 2) = end.x - start.x;
  by_step.topLeftCorner<2, 2>() = Eigen::Rotation2Dd(start.yaw).toRotationMatrix();
  return {end, FromMatrix(by_start * AsMatrix(map_from_a.covariance) * by_start.transpose() +
                          by_step * AsMatrix(step_noise) * by_step.transpose())};
}

Gaussian Fuse(const Gaussian& prior, const Gaussian& measured) {
  // In axes where the prior is the identity and the measurement diagonal, each axis is a scalar filter.
  const Matrix3d root = AsMatrix(prior.covariance).llt().matrixL();
  const Matrix3d root_inverse = root.inverse();
  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(root_inverse * AsMatrix(measured.covariance) *
                                                       root_inverse.transpose());
  const Eigen::Array3d noise = solver.eigenvalues().array().max(1e-12), gain = 1 / (1 + noise);
  const Eigen::Array3d variance =
      ((1 - gain).square() + gain.square() * noise + 2 * kErrorCorrelation * gain * (1 - gain) * noise.sqrt())
          .min(1.0);
  const Matrix3d axes = root * solver.eigenvectors();
  const Vector3d innovation =
      solver.eigenvectors().transpose() * root_inverse * Difference(measured.pose, prior.pose);
  return {Shifted(prior.pose, axes * (gain * innovation.array()).matrix()),
          FromMatrix(axes * variance.matrix().asDiagonal() * axes.transpose())};
}

Gaussian Blend(const Gaussian& a, const Gaussian& b, double share_of_b) {
  const Vector3d gap = Difference(b.pose, a.pose);
  return {Shifted(a.pose, share_of_b * gap),
          FromMatrix((1 - share_of_b) * AsMatrix(a.covariance) + share_of_b * AsMatrix(b.covariance) +
                     share_of_b * (1 - share_of_b) * gap * gap.transpose())};
}

double ProbabilityNear(const Gaussian& belief, const Pose2& centre, double distance, double angle_rad) {
  const Covariance& c = belief.covariance;
  const double major = LargestPositionSigma(c), offset = Distance(belief.pose, centre);
  if (offset > distance + 6 * major) return 0;
  const double minor = std::sqrt(std::max(0.0, c[0] + c[4] - major * major));
  // The disc is taken as a rectangle, with the offset along the worst axis. This width makes that exact
  // to within 2% for a round Gaussian at the centre.
  constexpr double kWidth = 0.8;
  const double heading =
      angle_rad >= kPi ? 1 : ProbabilityWithin(HeadingGap(belief.pose, centre), std::sqrt(c[8]), angle_rad);
  return ProbabilityWithin(offset, major, distance) * ProbabilityWithin(0, minor, kWidth * distance) *
         heading;
}

}  // namespace bearings
