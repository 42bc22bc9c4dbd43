#include "core/assessment/trials.h"

#include <algorithm>
#include <numeric>

#include "core/belief/localizer.h"
#include "core/features/fast/geometry/degrade.h"
#include "core/image/resize.h"
#include "core/map/model.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

/// A rival with this much of the belief is enough to hold up a claim.
constexpr double kSeriousRival = 0.1;
/// Halfway to the worst that training calibrates on.
constexpr double kSeverity = 0.5;

absl::StatusOr<GreyImage> ImageOf(const Map& map, int view, Conditions conditions) {
  ASSIGN_OR_RETURN(DecodedImage image, Decode({map.Thumbnail(view)}));
  if (conditions == Conditions::kAsSurveyed) return std::move(image.grey);
  ASSIGN_OR_RETURN(const DecodedImage clutter,
                   Decode({map.Thumbnail((view + map.view_count() / 2) % map.view_count())}));
  return Degrade(image.grey, Resize(clutter.grey, image.grey.size), kSeverity, map.view(view).id);
}

void FindRival(const Map& map, const Posterior& posterior, const TrialRules& rules, Trial& trial) {
  for (const auto& [place, probability, yaw] : posterior.places) {
    const Pose2 facing{.yaw = yaw};
    const int view = std::ranges::min(map.places()[place].views, {},
                                      [&](int other) { return HeadingGap(map.view(other).pose, facing); });
    const double apart = Distance(map.view(view).pose, trial.outcome.truth);
    if (probability >= kSeriousRival &&
        apart > 2 * std::max(rules.judged_by.tolerance, 1.5 * map.spacing())) {
      trial.rival = view;
      trial.rival_probability = probability;
      return;
    }
  }
}

bool IsRight(const Outcome& outcome, const TrialRules& rules) {
  return NearnessOf(outcome, rules.judged_by) == Nearness::kRight;
}

bool GivesFix(Evidence& evidence, const Pose2& truth, const TrialRules& rules) {
  constexpr Covariance kOneStepOfOdometry = DiagonalCovariance(0.03, Radians(1));
  return std::ranges::any_of(evidence.Check(truth, kOneStepOfOdometry).matches, [&](const Match& match) {
    return match.log_ratio > 0 && IsRight({truth, match.pose}, rules);
  });
}

absl::StatusOr<Trial> RunTrial(const std::shared_ptr<const Model>& model, int view, Conditions conditions) {
  const Map& map = model->map();
  const TrialRules rules = TrialRules::For(*model);
  const Pose2& truth = map.view(view).pose;
  const Camera& camera = map.info().surveys[map.view(view).survey].camera;
  std::vector<bool> hidden(map.view_count());
  for (const int other : map.ViewsNear(truth, rules.hidden_radius)) hidden[other] = true;
  const ViewFilter allowed = [&](int other) { return !hidden[other]; };

  ASSIGN_OR_RETURN(const GreyImage image, ImageOf(map, view, conditions));
  ASSIGN_OR_RETURN(
      Localizer localizer,
      Localizer::Create(model, {.cameras = {camera}, .turn = {.max_turn_rad = 0}, .allowed_views = allowed}));
  // With nothing left to find it from, a view counts as missed.
  if (std::ranges::count(hidden, false) == 0) return Trial{view, {truth}};
  const Answer answer = localizer.Process({.image = AsBytes(image)});
  Trial trial{view, Outcome::Of(answer, truth)};
  trial.right = IsRight(trial.outcome, rules);
  if (conditions == Conditions::kDegraded) return trial;

  FindRival(map, answer.posterior, rules, trial);
  if (model->method().traits().has_geometry && answer.fault == FrameFault::kNone) {
    ASSIGN_OR_RETURN(const auto observer, model->ObserverFor(camera, image.size));
    trial.tracked = (trial.right && trial.outcome.localized) ||
                    GivesFix(*observer->Observe(image, allowed), truth, rules);
  }
  return trial;
}

}  // namespace

TrialRules TrialRules::For(const Model& model) {
  const Map& map = model.map();
  const double tolerance = map.info().tolerance;
  const bool has_geometry = model.method().traits().has_geometry;
  // Robots do not drive exactly in the surveyor's tracks, so a dense survey has more than one spot hidden.
  // Without geometry, views that are well within the tolerance have to be left.
  TrialRules rules{std::max(map.spacing() / 2, (has_geometry ? 0.6 : 0.3) * tolerance),
                   {tolerance, map.info().headings_known}};
  if (!has_geometry) rules.judged_by.tolerance = std::max(tolerance, rules.hidden_radius + map.spacing());
  return rules;
}

absl::StatusOr<std::vector<Trial>> RunTrials(const std::shared_ptr<const Model>& model,
                                             std::span<const int> views, Conditions conditions,
                                             const TrainListener& listener) {
  std::vector<absl::StatusOr<Trial>> results(views.size());
  ParallelFor("Testing the model", listener, static_cast<int>(views.size()),
              [&](int i) { results[i] = RunTrial(model, views[i], conditions); });
  std::vector<Trial> trials;
  for (const absl::StatusOr<Trial>& result : results) {
    RETURN_IF_ERROR(WithContext(result.status(), "testing the model on its own views"));
    trials.push_back(*result);
  }
  return trials;
}

std::vector<int> SpreadSample(std::span<const int> views, size_t count) {
  if (views.size() <= count) return {views.begin(), views.end()};
  // One from each of `count` equal runs, at an offset that steps by the golden ratio.
  std::vector<int> sample(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t first = i * views.size() / count, end = (i + 1) * views.size() / count;
    sample[i] = views[first + static_cast<size_t>(std::fmod(i * std::numbers::phi, 1) * (end - first))];
  }
  return sample;
}

std::vector<int> LeftOutViews(const Model& model) {
  std::vector<int> views;
  for (const int view :
       model.sections().Array<int32_t>("scene.left_out").value_or(std::span<const int32_t>())) {
    if (view >= 0 && view < model.map().view_count()) views.push_back(view);
  }
  std::ranges::sort(views);
  return views;
}

std::vector<int> KeptViews(const Model& model) {
  const std::vector<int> left_out = LeftOutViews(model);
  std::vector<int> views(model.map().view_count());
  std::iota(views.begin(), views.end(), 0);
  std::erase_if(views, [&](int view) { return std::ranges::binary_search(left_out, view); });
  return views;
}

}  // namespace bearings
