#include "core/features/fast/geometry/matcher.h"

#include <algorithm>

namespace bearings {
namespace {

/// Whether two poses are near enough to end up as one.
bool Alike(const Pose2& a, const Pose2& b, double distance) {
  return Distance(a, b) < distance && HeadingGap(a, b) < Radians(8);
}

/// Keeps the first `count` items, leaving out any that is alike to one before it.
template <typename T, typename PoseOf>
void KeepDistinct(std::vector<T>& items, size_t count, double distance, PoseOf pose_of) {
  std::vector<T> kept;
  for (T& item : items) {
    const Pose2 pose = pose_of(item);
    const auto alike = [&](const T& other) { return Alike(pose, pose_of(other), distance); };
    if (kept.size() < count && std::ranges::none_of(kept, alike)) kept.push_back(std::move(item));
  }
  items = std::move(kept);
}

}  // namespace

Matcher::Matcher(const Index& index, const Scene& scene, const Canvas& canvas, const GreyImage& image,
                 double height)
    : index_(index), scene_(scene), frame_(canvas, image), height_(height), judge_(frame_) {}

const Scanner& Matcher::scanner() {
  if (!scanner_) scanner_.emplace(frame_);
  return *scanner_;
}

std::optional<Fit> Matcher::Refine(const Eye& start, int first_level, int views_judged,
                                   const std::optional<Gaussian>& prior) {
  const std::vector<int> views = scene_.ViewsFor(start.pose, frame_.shape(0), views_judged, allowed_);
  if (views.empty()) return std::nullopt;
  const std::span<const int> aligned = std::span(views).first(std::min<size_t>(views.size(), 2));
  Fit fit{.alignment = {start}, .view = views.front()};
  Cloud cloud;
  for (int level = first_level; level >= 0; --level) {
    cloud = {};
    scene_.Gather(aligned, level, cloud);
    fit.alignment = Align(cloud, level, frame_, fit.alignment.eye, level == 0 ? 4 : 6, prior);
  }
  scene_.Gather(std::span(views).subspan(aligned.size()), 0, cloud);
  fit.agreement = judge_.Rate(cloud, 0, frame_, fit.alignment.eye);
  fit.agreement.matched_points /= views_judged;
  fit.exclusive = fit.agreement.explained;
  return fit;
}

std::vector<Fit> Matcher::Search() {
  const size_t kScanned = 20, kRoughlyAligned = 10, kRefined = 5;
  const double unit = scene_.reach() / 2.2;
  const auto guess = [&](const Candidate& candidate) {
    return scene_.eye(candidate.view).pose * Pose2{.yaw = candidate.turn_rad};
  };
  std::vector<Candidate> candidates = index_.Find(frame_, 3 * kScanned, [&](int view) {
    return scene_.Points(view, Scanner::kLevel).size() >= 6 && (!allowed_ || allowed_(view));
  });
  KeepDistinct(candidates, kScanned, 0.4 * unit, guess);

  struct Rough {
    int view;
    Eye eye;
    double score;
  };
  const auto pose_of = [](const Rough& rough) { return rough.eye.pose; };
  std::vector<Rough> roughs;
  for (const Candidate& candidate : candidates) {
    const auto [eye, score] = scanner().Scan(scene_.Gather({&candidate.view, 1}, Scanner::kLevel),
                                             {.pose = guess(candidate), .height = height_}, 0.7 * unit);
    roughs.push_back({candidate.view, eye, score + 3.0 * candidate.similarity});
  }
  std::ranges::sort(roughs, std::greater(), &Rough::score);
  KeepDistinct(roughs, kRoughlyAligned, 0.15 * unit, pose_of);

  for (Rough& rough : roughs) {
    Cloud cloud;
    for (const int level : {2, 1}) {
      cloud = scene_.Gather({&rough.view, 1}, level);
      rough.eye = Align(cloud, level, frame_, rough.eye, 6).eye;
    }
    rough.score = judge_.Rate(cloud, 1, frame_, rough.eye).Quality();
  }
  std::ranges::sort(roughs, std::greater(), &Rough::score);
  KeepDistinct(roughs, kRefined, 0.25 * unit, pose_of);

  std::vector<Fit> fits;
  for (const Rough& rough : roughs) {
    if (const std::optional<Fit> fit = Refine(rough.eye, 1, 4)) fits.push_back(*fit);
  }
  std::ranges::sort(fits, std::greater(), [](const Fit& fit) { return fit.agreement.Quality(); });
  KeepDistinct(fits, kRefined, 0.4 * unit, [](const Fit& fit) { return fit.alignment.eye.pose; });
  for (Fit& fit : fits) {
    for (const Fit& rival : fits) {
      if (&rival != &fit)
        fit.exclusive = std::min(fit.exclusive, fit.agreement.ExplainedBeyond(rival.agreement));
    }
  }
  return fits;
}

std::optional<Fit> Matcher::Track(const Gaussian& predicted, double covariance_scale) {
  const Pose2& pose = predicted.pose;
  const double position_sigma = LargestPositionSigma(predicted.covariance),
               yaw_sigma_rad = std::sqrt(predicted.covariance[8]);
  Eye eye{.pose = pose, .height = height_};
  // How far off the prediction may be, in pixels of the finest level, for things two metres away.
  const double blur =
      frame_.shape(0).pixels_per_rad * std::hypot(yaw_sigma_rad, position_sigma / scene_.reach());
  if (blur > 9.0) {
    const std::vector<int> views = scene_.ViewsFor(pose, frame_.shape(0), 2, allowed_);
    eye = scanner().Scan(scene_.Gather(views, Scanner::kLevel), eye, 2.5 * position_sigma).eye;
  }
  Gaussian prior = predicted;
  for (double& value : prior.covariance) value *= 1.0 / covariance_scale;
  return Refine(eye, blur > 2.0 ? 2 : 1, 2, prior);
}

}  // namespace bearings
