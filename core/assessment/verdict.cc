#include "core/assessment/verdict.h"

#include "core/map/model.h"

namespace bearings {
namespace {

using absl::StrFormat;

/// Depth then rests on the very views that the trials hide, which flatters them.
bool IsThinForGeometry(const Model& model) {
  constexpr double kWidestSpacing = 1.5;  // Metres.
  return model.method().traits().has_geometry && model.map().spacing() > kWidestSpacing;
}

/// A survey with a wrong lens or mirrored poses may still find its own views, so trials cannot show it.
bool AgreesPoorly(const Model& model) {
  return !model.sections().Array<int32_t>("scene.poor_surveys").value_or(std::span<const int32_t>()).empty();
}

std::string Grade(const Model& model, const Assessment& assessment) {
  if (AgreesPoorly(model)) return "poor";
  const double right_pct = assessment.RightPct(assessment.as_surveyed),
               wrong_pct = assessment.as_surveyed.wrong_pct;
  if (right_pct >= 80 && wrong_pct <= 2 && !IsThinForGeometry(model)) return "good";
  // Among look-alikes one image is seldom enough, but a robot that has found itself stays found.
  const bool usable = right_pct >= 50 || assessment.tracked_pct.value_or(0) >= 90;
  return usable && wrong_pct <= 5 ? "fair" : "poor";
}

std::string Expected(const Assessment& assessment) {
  const Accuracy& plain = assessment.as_surveyed;
  std::string text = StrFormat(
      "From one image: %.0f%% right (±%.0f; %.0f%% if relit and partly covered), %.0f%% claimed, %.1f%% "
      "claimed wrongly.",
      assessment.RightPct(plain), assessment.MarginPct(), assessment.RightPct(assessment.degraded),
      plain.claimed_pct, plain.wrong_pct);
  if (assessment.tracked_pct) text += StrFormat(" Tracked: a fix at %.0f%%.", *assessment.tracked_pct);
  return text;
}

std::string Basis(const Map& map, const Assessment& assessment) {
  const TrialRules& rules = assessment.rules;
  std::string text = StrFormat("Measured on %d of the survey's own views, each with all within %s hidden",
                               assessment.as_surveyed.count, Length(map, rules.hidden_radius));
  if (rules.judged_by.tolerance > map.info().tolerance) text += ", and the next view counted as right";
  if (assessment.coverage.within_tolerance < 1) {
    text += StrFormat(", times the %.0f%% of the ground that is within %s of a view",
                      100 * assessment.coverage.within_tolerance, Length(map, map.info().tolerance));
  }
  return text + (map.is_route() ? ". It holds for robots that follow the route, and another day will differ."
                                : ". Another day will differ.");
}

/// What holds back the model as a whole.
void AdviseOnMethod(const Model& model, const Coverage& coverage, std::vector<std::string>& advice) {
  const Map& map = model.map();
  const bool has_geometry = model.method().traits().has_geometry;
  if (AgreesPoorly(model)) {
    advice.emplace_back(
        "The views contradict each other, so poses may be far off whatever these figures say. Check the "
        "lens, the mount and the direction of yaw.");
  }
  if (coverage.within_tolerance < 0.9) {
    advice.push_back(
        StrFormat("The views are %s apart and the answer is the nearest one, so at most %.0f%% of answers "
                  "can be within the tolerance of %s. Survey again with a view every %s.",
                  Length(map, map.spacing()), 100 * coverage.within_tolerance,
                  Length(map, map.info().tolerance), Length(map, map.info().tolerance / 2)));
  }
  if (IsThinForGeometry(model)) {
    advice.push_back(
        StrFormat("The views are %s apart, so depth rests on few of them and these figures are too high. "
                  "Survey again with a view every %s.",
                  Length(map, map.spacing()), Length(map, map.info().tolerance)));
  }
  if (!has_geometry && map.info().metric) {
    const bool lens_known = !std::holds_alternative<UnknownLens>(model.survey_camera().lens);
    advice.emplace_back(
        model.method_name() != "fast"
            ? "Train with the default method and the camera's lens, for poses between the views."
        : !lens_known ? "Give the camera's lens (--camera or --hfov-deg), for poses between the views."
        : !map.info().headings_known ? "Give each view's heading, for poses between the views."
                                     : "No depth could be learnt. Check the lens and the mount, and survey "
                                       "with views closer together.");
  }
  // The Kernel PCA paper's accuracy doubled at two thirds. Alignment gets by with less.
  const double wanted = has_geometry ? 0.5 : 0.66;
  if (coverage.heading_overlap.value_or(1) < wanted) {
    advice.push_back(StrFormat(
        "Neighbouring headings overlap by %.0f%%. Turn in smaller steps, so that they overlap by two thirds.",
        100 * *coverage.heading_overlap));
  }
}

std::vector<std::string> Advise(const Model& model, const Assessment& assessment) {
  const Map& map = model.map();
  const Coverage& coverage = assessment.coverage;
  std::vector<std::string> advice;
  AdviseOnMethod(model, coverage, advice);
  if (coverage.one_way_share > 0.25) {
    advice.push_back(
        StrFormat("%.0f%% of the survey faces one way only. Drive it the other way too, if robots will.",
                  100 * coverage.one_way_share));
  }
  if (!assessment.tracked_pct && assessment.as_surveyed.right_pct < 50) {
    advice.emplace_back(
        "Neighbouring views have little in common. A robot that passes right through them will do better "
        "than this, and one between them will not: survey more densely.");
  } else if (assessment.look_alike_pct > 10) {
    advice.push_back(
        StrFormat("%.0f%% of views look like another place, so a lost robot must turn or drive there. Signs "
                  "or posters would tell them apart.",
                  assessment.look_alike_pct));
  }
  if (!coverage.before_skips.empty()) {
    const int view = coverage.before_skips.front();
    const Pose2& from = map.view(view).pose;
    advice.push_back(StrFormat("The route has gaps (%d). Survey the longest first: %s from (%.1f, %.1f).",
                               coverage.before_skips.size(),
                               Length(map, Distance(from, map.view(view + 1).pose)), from.x, from.y));
  }
  if (!assessment.left_out.empty()) {
    advice.push_back(
        StrFormat("Check the poses of the views that were left out (%d).", assessment.left_out.size()));
  }
  if (assessment.as_surveyed.right_pct + assessment.look_alike_pct < 80) {
    advice.emplace_back(
        "Survey more densely where the report (--html) shows weak places, and check the poses there.");
  }
  advice.emplace_back("Test it on frames from another day, with `bearings-server evaluate`.");
  return advice;
}

}  // namespace

std::string Length(const Map& map, double length) {
  const std::string number = length < 10 ? StrFormat("%.2g", length) : StrFormat("%.0f", length);
  return number + (map.info().metric ? " m" : number == "1" ? " frame" : " frames");
}

Verdict Verdict::Of(const Model& model, const Assessment& assessment) {
  return {Grade(model, assessment), Expected(assessment), Basis(model.map(), assessment),
          Advise(model, assessment)};
}

std::string Verdict::Text() const {
  return StrFormat("Verdict: %s. %s\n%s\nNext: %s\n", grade, expected, basis, advice.front());
}

}  // namespace bearings
