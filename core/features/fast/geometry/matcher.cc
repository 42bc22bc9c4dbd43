#include "core/features/fast/geometry/matcher.h"

#include <algorithm>

namespace bearings {
namespace {

// Each stage of a search costs several times the one before, and passes on about half.
constexpr size_t kScannedFirst = 3, kScanned = 32, kRoughlyAligned = 16, kRefined = 6;
// Poses nearer than this after each stage are one pose. In shares of Scene::reach(), as is the scan's radius.
constexpr double kSameCandidate = 0.18, kSameScan = 0.07, kSameRoughFit = 0.115, kSameFit = 0.18;
constexpr double kScanRadius = 0.32;
/// Retrieval saw the whole picture and the scan only its strongest points, so the first still has a say.
constexpr double kWeightOfRetrieval = 3;
/// A rough fit of less Quality will not settle a search.
constexpr double kPromising = 0.3;
/// Two views fix the pose. More only help to tell look-alikes apart, which a search has to.
constexpr size_t kViewsAligned = 2, kViewsJudgedInASearch = 4;
/// No other survey is tried once one gives a coarse fit of this Quality.
constexpr double kFitsWell = 0.7;
constexpr size_t kSurveysTried = 4;
/// A twin is tried unless it was this much worse in training, in Quality, than the best fit is now.
constexpr double kTwinMayGain = 0.2;
constexpr int kCoarseSteps = 6, kFineSteps = 4;
constexpr size_t kFewestScannedPoints = 6;

/// Whether two poses are near enough to end up as one.
bool Alike(const Pose2& a, const Pose2& b, double distance) {
  return Distance(a, b) < distance && HeadingGap(a, b) < Radians(8);
}

double QualityOf(const Fit& fit) { return fit.agreement.Quality(); }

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

Cloud Matcher::AlignCoarsely(std::span<const int> views, int first_level,
                             const std::optional<Gaussian>& prior, Eye& eye) {
  Cloud cloud;
  for (int level = first_level; level >= 1; --level) {
    cloud = scene_.Gather(views, level);
    for (const int view : views) scene_.Prefetch(view, level - 1);
    eye = Align(cloud, level, frame_, eye, kCoarseSteps, prior).eye;
  }
  return cloud;
}

double Matcher::Rate(const Cloud& coarse, const Eye& eye) {
  return judge_.Rate(coarse, 1, frame_, eye).Quality();
}

std::optional<Fit> Matcher::Refine(const Eye& start, int first_level, int views_judged,
                                   const std::optional<Gaussian>& prior) {
  const auto surveys = scene_.ViewsFor(start.pose, frame_.shape(0), views_judged, allowed_);
  if (surveys.empty()) return std::nullopt;
  const auto aligned = [](std::span<const int> views) {
    return views.first(std::min(views.size(), kViewsAligned));
  };
  // Where surveys overlap, the frame goes with the one that it is most like.
  std::span<const int> views;
  Eye eye;
  double best = -1;
  for (size_t i = 0; i < std::min(surveys.size(), kSurveysTried) && best < kFitsWell; ++i) {
    Eye tried = start;
    const Cloud cloud = AlignCoarsely(aligned(surveys[i]), first_level, prior, tried);
    const double quality = surveys.size() == 1 ? 0 : Rate(cloud, tried);
    if (quality > best) std::tie(best, views, eye) = std::tuple(quality, std::span(surveys[i]), tried);
  }
  Cloud cloud = scene_.Gather(aligned(views), 0);
  Fit fit{.alignment = Align(cloud, 0, frame_, eye, kFineSteps, prior), .view = views.front()};
  scene_.Gather(views.subspan(aligned(views).size()), 0, cloud);
  fit.agreement = judge_.Rate(cloud, 0, frame_, fit.alignment.eye);
  fit.agreement.matched_points /= views_judged;
  fit.agreement.rare_points /= views_judged;
  fit.exclusive = fit.agreement.explained;
  return fit;
}

Pose2 Matcher::Guess(const Candidate& candidate) const {
  return scene_.eye(candidate.view).pose * Pose2{.yaw = candidate.turn_rad};
}

void Matcher::Scan(std::span<const Candidate> candidates, std::vector<Rough>& roughs) {
  for (const Candidate& candidate : candidates) scene_.Prefetch(candidate.view, Scanner::kLevel);
  for (const Candidate& candidate : candidates) {
    const auto [eye, score] =
        scanner().Scan(scene_.Gather({&candidate.view, 1}, Scanner::kLevel),
                       {.pose = Guess(candidate), .height = height_}, kScanRadius * scene_.reach());
    roughs.push_back({candidate.view, eye, score + kWeightOfRetrieval * candidate.similarity});
  }
  std::ranges::sort(roughs, std::greater(), &Rough::score);
}

void Matcher::AlignRoughly(Rough& rough) {
  rough.quality = Rate(AlignCoarsely({&rough.view, 1}, 2, std::nullopt, rough.eye), rough.eye);
}

void Matcher::TryTwins(std::vector<Fit>& fits) {
  if (fits.empty()) return;
  const Fit best = std::ranges::max(fits, {}, QualityOf);
  const Pose2 view_from_eye = scene_.eye(best.view).pose.Inverse() * best.alignment.eye.pose;
  for (const Twin& twin : scene_.twins(best.view)) {
    if (twin.quality < std::max(Twin::kLeastQuality, QualityOf(best) - kTwinMayGain)) continue;
    const Pose2 pose = twin.eye * view_from_eye;
    const auto found = [&](const Fit& fit) {
      return Alike(fit.alignment.eye.pose, pose, kSameRoughFit * scene_.reach());
    };
    if (std::ranges::any_of(fits, found)) continue;
    Eye start = best.alignment.eye;
    start.pose = pose;
    if (std::optional<Fit> fit = Refine(start, 1, kViewsJudgedInASearch)) fits.push_back(*std::move(fit));
  }
}

std::vector<Fit> Matcher::Search(const std::function<bool(const Fit&)>& settled) {
  const double reach = scene_.reach();
  std::vector<Candidate> candidates = index_.Find(frame_, 3 * kScanned, [&](int view) {
    return scene_.Points(view, Scanner::kLevel).size() >= kFewestScannedPoints &&
           (!allowed_ || allowed_(view));
  });
  KeepDistinct(candidates, kScanned, kSameCandidate * reach,
               [&](const Candidate& candidate) { return Guess(candidate); });
  if (candidates.empty()) return {};

  std::vector<Rough> roughs;
  const size_t first = std::min(kScannedFirst, candidates.size());
  Scan(std::span(candidates).first(first), roughs);
  Rough& likeliest = roughs.front();
  AlignRoughly(likeliest);
  std::vector<Fit> fits;
  const auto refine = [&](const Eye& eye) {
    if (std::optional<Fit> fit = Refine(eye, 1, kViewsJudgedInASearch)) fits.push_back(*std::move(fit));
  };
  std::optional<Pose2> refined;
  if (settled && likeliest.quality > kPromising) {
    refine(likeliest.eye);
    if (!fits.empty() && settled(fits.front())) return fits;
    refined = likeliest.eye.pose;
  }

  const auto pose_of = [](const Rough& rough) { return rough.eye.pose; };
  Scan(std::span(candidates).subspan(first), roughs);
  KeepDistinct(roughs, kRoughlyAligned, kSameScan * reach, pose_of);
  for (Rough& rough : roughs) {
    if (rough.quality < 0) AlignRoughly(rough);
  }
  std::ranges::sort(roughs, std::greater(), &Rough::quality);
  KeepDistinct(roughs, kRefined, kSameRoughFit * reach, pose_of);

  for (const Rough& rough : roughs) {
    if (rough.eye.pose != refined) refine(rough.eye);
  }
  TryTwins(fits);
  std::ranges::sort(fits, std::greater(), QualityOf);
  KeepDistinct(fits, kRefined, kSameFit * reach, [](const Fit& fit) { return fit.alignment.eye.pose; });
  for (Fit& fit : fits) {
    for (const Fit& rival : fits) {
      if (&rival == &fit) continue;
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
  // From further than these, alignment would not converge on level 1, or even on level 2.
  constexpr double kNeedsLevel2 = 3.5, kNeedsScan = 9;
  if (blur > kNeedsScan) {
    std::vector<int> views;
    for (const std::vector<int>& some : scene_.ViewsFor(pose, frame_.shape(0), kViewsAligned, allowed_))
      views.insert(views.end(), some.begin(), some.end());
    eye = scanner().Scan(scene_.Gather(views, Scanner::kLevel), eye, 2.5 * position_sigma).eye;
  }
  Gaussian prior = predicted;
  for (double& value : prior.covariance) value /= covariance_scale;
  return Refine(eye, blur > kNeedsLevel2 ? 2 : 1, kViewsAligned, prior);
}

}  // namespace bearings
