#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "core/assessment/areas.h"
#include "core/assessment/verdict.h"
#include "server/evaluation/comparison.h"
#include "tests/pages/recorded.h"

namespace bearings::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

const sim::Site& Room() {
  static const sim::Site room = sim::MakeRooms({.columns = 1});
  return room;
}

Verdict VerdictOn(const std::shared_ptr<const Model>& model) {
  return Verdict::Of(*model, Assess(model, {}).value());
}

TEST(Assessment, NoMethodFindsAViewThatIsHidden) {
  const Camera panorama{PanoramaLens{}};
  const Recorded plain(Room(), sim::PlanRoute(Room(), 0.4));
  const Recorded round(Room(), sim::PlanScatter(Room(), 80, 1), {}, panorama, {256, 64});
  for (const auto& model : {plain.Trained(), plain.Trained({}), plain.Trained({.method = "kpca"}),
                            plain.Trained({.method = "supervised"}),
                            round.Trained({.method = "supervised", .camera = panorama})}) {
    SCOPED_TRACE(model->method_name());
    int seen = 0;
    for (int view = 0; view < model->map().view_count(); view += 5) {
      const GreyImage image = Decode({model->map().Thumbnail(view)}).value().grey;
      const auto observer = model->ObserverFor(model->survey_camera(), image.size).value();
      const auto finds_it = [&](const ViewFilter& allowed) {
        return std::ranges::any_of(
            observer->Observe(image, allowed)->Search().matches,
            [&](const Match& match) { return match.view == view && match.log_ratio > 0; });
      };
      seen += finds_it({});
      EXPECT_FALSE(finds_it([&](int other) { return other != view; })) << view;
    }
    EXPECT_GT(seen, model->map().view_count() / 10);
  }
}

TEST(Assessment, ForetellsTheAccuracyOnAnotherDay) {
  const auto model = Recorded(Room(), sim::PlanGrid(Room(), 0.75, 12)).Trained();
  const Recorded frames(Room(), sim::PlanScatter(Room(), 150, 2), {.seed = 2});
  const server::Evaluation real = server::EvaluateModel(model, frames.manifest, {}).value();
  const Assessment expected = Assess(model, {}).value();
  EXPECT_NEAR(expected.RightPct(expected.as_surveyed),
              MeasureAccuracy(real.tally.outcomes, real.judged_by).right_pct, 12);
  EXPECT_NEAR(expected.coverage.heading_overlap.value(), 1 - 30.0 / 70, 0.01);
  EXPECT_EQ(Verdict::Of(*model, expected).grade, "good");
  EXPECT_EQ(Verdict::Of(*model, expected).Text(), VerdictOn(model).Text());
}

TEST(Assessment, ViewsFurtherApartThanTheToleranceCapWhatIsExpected) {
  const auto model = Recorded(Room(), sim::PlanGrid(Room(), 1, 12)).Trained({.tolerance = 0.2});
  const Assessment assessment = Assess(model, {}).value();
  EXPECT_NEAR(assessment.coverage.within_tolerance, kPi * 0.2 * 0.2, 0.001);
  const Verdict verdict = Verdict::Of(*model, assessment);
  EXPECT_EQ(verdict.grade, "poor");
  EXPECT_THAT(verdict.advice.front(), HasSubstr("at most 13%"));
  EXPECT_THAT(verdict.advice, Contains(HasSubstr("lens")));
}

TEST(Assessment, ShuffledPosesArePoorUnderAnyMethod) {
  Recorded survey(Room(), sim::PlanRoute(Room(), 0.25));
  const std::vector<ManifestRow> rows = survey.manifest.rows;
  for (size_t i = 0; i < rows.size(); ++i)
    survey.manifest.rows[i].path = rows[i * i * 31 % 1009 % rows.size()].path;
  EXPECT_EQ(VerdictOn(survey.Trained()).grade, "poor");
  EXPECT_EQ(VerdictOn(survey.Trained({.method = "kpca"})).grade, "poor");
}

TEST(Assessment, NamesARouteDrivenOneWayAndAStretchThatItSkips) {
  const sim::Site aisle = sim::MakeWarehouse({.aisles = 1, .aisle_length = 15});
  std::vector<sim::Shot> shots;
  for (int step = 0; step < 60; ++step) {
    if (step < 20 || step >= 36) shots.push_back({.map_from_robot = {2 + step / 4.0, 2, 0}});
  }
  const Verdict verdict = VerdictOn(Recorded(aisle, shots).Trained());
  EXPECT_THAT(verdict.advice, Contains(HasSubstr("100% of the survey faces one way")));
  EXPECT_THAT(verdict.advice, Contains(HasSubstr("4.2 m from (6.8, 2.0)")));
  EXPECT_THAT(VerdictOn(Recorded(Room(), sim::PlanRoute(Room(), 0.4)).Trained()).advice,
              Not(Contains(::testing::ContainsRegex("one way|gaps"))));
}

TEST(Assessment, TheRivalsOfIdenticalAislesAreOneAisleAway) {
  const sim::Site twins = sim::MakeWarehouse({.aisles = 2, .aisle_length = 5, .identical = true});
  const auto model = Recorded(twins, sim::PlanRoute(twins, 0.3)).Trained();
  const AreaTrials trials = TryAreas(model, {}).value();
  int tried = 0, rivals = 0, twin_rivals = 0;
  for (const std::vector<Trial>& area : trials.by_area) {
    tried += static_cast<int>(area.size());
    for (const Trial& trial : area) {
      if (trial.rival < 0) continue;
      ++rivals;
      twin_rivals += std::abs(std::abs(model->map().view(trial.rival).pose.y - trial.outcome.truth.y) -
                              sim::kAislePitch) < 0.7;
    }
  }
  EXPECT_EQ(tried, KeptViews(*model).size());
  EXPECT_GT(rivals, tried / 5);
  EXPECT_GT(twin_rivals, 0.8 * rivals);
  EXPECT_THAT(VerdictOn(model).advice, Contains(HasSubstr("look like another place")));
}

TEST(Assessment, ASurveyOfOneSpotFindsNothing) {
  const std::vector<sim::Shot> turn = {
      {.map_from_robot = {3, 2.5, 0}}, {.map_from_robot = {3, 2.5, 1}}, {.map_from_robot = {3, 2.5, 2}}};
  const auto model = Recorded(Room(), turn).Trained({});
  EXPECT_EQ(Assess(model, {}).value().as_surveyed.right_pct, 0);
  EXPECT_EQ(TryAreas(model, {}).value().by_area.size(), 1);
}

TEST(Assessment, EveryViewIsInAGroupWithinItsRadius) {
  const auto model = Recorded(Room(), sim::PlanScatter(Room(), 100, 3)).Trained({.method = "pca"});
  const Map& map = model->map();
  for (const size_t most : {1, 7, 1000}) {
    const Grouping groups = GroupViews(map, most);
    EXPECT_LE(groups.firsts.size(), most);
    for (int view = 0; view < map.view_count(); ++view) {
      EXPECT_LE(Distance(map.view(view).pose, map.view(groups.firsts.at(groups.group_of_view[view])).pose),
                groups.radius);
    }
  }
}

TEST(Assessment, ASampleOfAGridHasEveryHeading) {
  std::vector<int> views(1200);
  std::iota(views.begin(), views.end(), 0);
  std::set<int> headings;
  for (const int view : SpreadSample(views, 100)) headings.insert(view % 12);
  EXPECT_EQ(headings.size(), 12);
}

}  // namespace
}  // namespace bearings::testing
