#include "core/features/fast/geometry/align.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>

#include "core/features/fast/geometry/kernels.h"

namespace bearings {
namespace {

using Matrix5 = Eigen::Matrix<double, 5, 5>;
using Vector5 = Eigen::Matrix<double, 5, 1>;

/// The error of one residual, in bytes. It is more than their spread, as neighbours err together.
constexpr double kResidualSigma = 1.0 * ContrastImage::kUnit;
/// A ground robot rocks by about this much.
constexpr double kWobbleRad = Radians(1);
/// Keep a step finite in directions that the frame says nothing about.
constexpr double kLongestStep = 0.5, kLargestTurnRad = 0.3;

}  // namespace

Alignment Align(const Cloud& cloud, int level, Pyramid& frame, const Eye& start, int most_steps) {
  const Target target{frame.Contrast(level), frame.shape(level)};
  const Vector5 stiffness =
      Vector5(kLongestStep, kLongestStep, kLargestTurnRad, kWobbleRad, kWobbleRad).array().square().inverse();
  const double per_variance = 1 / (kResidualSigma * kResidualSigma);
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
    // Reweighted steps fall short, because points that are further off count for less.
    const Vector5 step = -1.5 * hessian.ldlt().solve(gradient);
    if (!(step.cwiseAbs().maxCoeff() < 100)) break;
    eye.pose = eye.pose * Pose2{step[0], step[1], step[2]};
    eye.pitch = std::clamp(eye.pitch + step[3], -0.2, 0.2);
    eye.roll = std::clamp(eye.roll + step[4], -0.2, 0.2);
    if (step.dot(hessian * step) < 0.5) break;
  }

  Eigen::Matrix3d map_from_eye = Eigen::Matrix3d::Identity();
  const double c = std::cos(eye.pose.yaw), s = std::sin(eye.pose.yaw);
  map_from_eye.topLeftCorner<2, 2>() << c, -s, s, c;
  Alignment alignment{eye};
  Eigen::Map<Eigen::Matrix3d>(alignment.covariance.data()) =
      map_from_eye * hessian.inverse().topLeftCorner<3, 3>() * map_from_eye.transpose();
  return alignment;
}

Texture::Texture(Pyramid& frame) {
  constexpr int kLevel = 1, kSide = kCellPixels >> kLevel;
  const ContrastImage& image = frame.Contrast(kLevel);
  size_ = {(image.size.width + kSide - 1) / kSide, (image.size.height + kSide - 1) / kSide};
  strength_.resize(static_cast<size_t>(size_.width) * size_.height);
  for (int y = 0; y < image.size.height; y += 2) {
    for (int x = 0; x < image.size.width; x += 2) {
      const int value = image.At(x, y);
      if (value == ContrastImage::kUnseen) continue;
      strength_[y / kSide * size_.width + x / kSide] += value * value;
      seen_cells_ += 4.0 / (kSide * kSide);
    }
  }
  // Contrast is scaled to unit variance wherever there is more than noise.
  constexpr float kFull = kSide * kSide / 4.0F * ContrastImage::kUnit * ContrastImage::kUnit;
  for (float& strength : strength_) strength = std::clamp((strength / kFull - 0.25F) / 0.35F, 0.0F, 1.0F);
}

Agreement Texture::Judge(const Cloud& cloud, int level, Pyramid& frame, const Eye& eye) const {
  Comparison comparison;
  Compare(cloud, eye, {frame.Contrast(level), frame.shape(level)}, comparison);
  std::vector<std::array<float, 2>> cells(strength_.size());  // The count and the sum of similarities.
  const float per_cell = static_cast<float>(1 << level) / kCellPixels;
  Agreement agreement;
  for (int i = 0; i < cloud.count; ++i) {
    if (comparison.energy[i] == 0) continue;
    const float similarity = comparison.product[i] / comparison.energy[i];
    agreement.in_view += 1;
    agreement.similarity += similarity;
    agreement.matched += similarity > 0.75F;
    const int x = std::clamp(static_cast<int>(comparison.column[i] * per_cell), 0, size_.width - 1);
    const int y = std::clamp(static_cast<int>(comparison.row[i] * per_cell), 0, size_.height - 1);
    cells[y * size_.width + x][0] += 1;
    cells[y * size_.width + x][1] += similarity;
  }
  agreement.similarity /= agreement.in_view + 5;
  double total = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto [count, sum] = cells[i];
    total += strength_[i];
    agreement.covered += strength_[i] * count / (count + 1);
    agreement.explained += strength_[i] * std::clamp((sum / (count + 1) - 0.2F) / 0.5F, 0.0F, 1.0F);
  }
  agreement.covered /= total + 1;
  agreement.explained /= total + 1;
  agreement.textured = total / (seen_cells_ + 1);
  return agreement;
}

}  // namespace bearings
