#include "core/features/fast/geometry/neighbours.h"

#include <algorithm>

namespace bearings {

Neighbours::Neighbours(std::span<const Eye> eyes, const CanvasShape& shape, double spacing)
    : eyes_(eyes), shape_(shape), baseline_(std::max(0.5, spacing)) {
  std::vector<Pose2> poses;
  poses.reserve(eyes.size());
  for (const Eye& eye : eyes) poses.push_back(eye.pose);
  grid_ = PositionGrid(poses, 2 * baseline_);
}

/// The share of some points in front of one view, near and far, that the other also sees.
double Neighbours::Overlap(const Pose2& view, const Pose2& other) const {
  if (shape_.wraps) return 1;
  const double half = shape_.WidthRad() / 2;
  if (HeadingGap(view, other) > 2 * half) return 0;
  const Pose2 other_from_view = other.Inverse() * view;
  double seen = 0;
  for (const double range : {2.5 * baseline_, 8 * baseline_}) {
    for (const double azimuth : {-0.7 * half, 0.0, 0.7 * half}) {
      const Pose2 point = other_from_view * Pose2{range * std::cos(azimuth), range * std::sin(azimuth)};
      seen += std::clamp((half - std::abs(std::atan2(point.y, point.x))) / (0.6 * half) + 0.5, 0.0, 1.0);
    }
  }
  return seen / 6;
}

std::vector<int> Neighbours::Of(int view) const {
  constexpr size_t kCount = 8;
  const Pose2& pose = eyes_[view].pose;
  std::vector<std::pair<double, int>> options;
  grid_.ForEachNear(pose, 3.2 * baseline_, [&](int other) {
    const double apart = Distance(pose, eyes_[other].pose) / baseline_;
    if (apart < 0.2) return;
    // Too near gives no parallax; too far, and things no longer look the same.
    const double worth = Overlap(pose, eyes_[other].pose) * (apart < 1 ? std::sqrt(apart) : 1 / apart);
    if (worth > 0.04) options.emplace_back(worth, other);
  });
  std::vector<int> chosen;
  while (chosen.size() < kCount && !options.empty()) {
    const auto best = std::ranges::max_element(options);
    chosen.push_back(best->second);
    options.erase(best);
    const Pose2& taken = eyes_[chosen.back()].pose;
    for (auto& [worth, other] : options) {
      const Pose2& at = eyes_[other].pose;
      const double apart =
          Distance(taken, at) / baseline_ + (shape_.wraps ? 0 : HeadingGap(taken, at) / shape_.WidthRad());
      worth *= std::min(1.0, 0.2 + apart);
    }
  }
  return chosen;
}

}  // namespace bearings
