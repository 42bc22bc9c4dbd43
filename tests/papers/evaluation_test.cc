#include <gtest/gtest.h>

#include "tests/papers/sites.h"
#include "tests/support/refusal.h"

namespace bearings::server {
namespace {

using testing::HasSubstr;

const Recorded& Survey() {
  static const sim::Site kRoom = sim::MakeRooms({.columns = 1});
  static const Recorded kSurvey({kRoom, kForwardCamera, {80, 60}},
                                sim::PlanGrid(kRoom, 0.4, 6, sim::Area{2, 2, 1.3, 0.9}));
  return kSurvey;
}

TEST(Evaluation, CrossValidationScoresEachViewOnceWithItsPlaceHidden) {
  const Manifest& survey = Survey().manifest();
  const Accuracy seen = AccuracyOf(
      TrainAndEvaluate(survey, Survey().Options("pca covariance=literal components=30"), survey, {}).value());
  const Accuracy hidden = AccuracyOf(CrossValidateSurvey(survey, Survey().Options("pca"), 4, {}).value());
  EXPECT_LT(seen.median_error, 0.02);
  EXPECT_EQ(hidden.count, survey.rows.size());
  EXPECT_GT(hidden.median_error, 0.2);
  EXPECT_THAT(CrossValidateSurvey(survey, Survey().Options("pca"), 13, {}),
              IsRefusedWith("13 places or more"));
}

TEST(Evaluation, NamesTheRowThatItCannotScore) {
  const auto model = Survey().TrainModel("pca");
  Manifest frames = Survey().manifest();
  frames.rows[2].path = frames.path;
  EXPECT_THAT(EvaluateModel(model, frames, {}), IsRefusedWith("images.csv:4: the image is neither"));
  frames.rows[1].path = "missing.jpg";
  EXPECT_THAT(EvaluateModel(model, frames, {}), IsRefusedWith("images.csv:3: cannot read missing.jpg"));
  frames.rows[0].pose.reset();
  EXPECT_THAT(EvaluateModel(model, frames, {}), IsRefusedWith("images.csv:2: there is no true pose"));
}

TEST(Evaluation, ShowsEachModelInARowAndWhatIsUnknownAsMissing) {
  const Tally tally{.outcomes = {{{}, Pose2{0.25}, true, 0.9}},
                    .frames = 4,
                    .searching_frames = 3,
                    .fixes = 1,
                    .cpu_s = 0.002};
  const Evaluation rows[] = {{.name = "a \"b\"", .components = 7, .tally = tally}};
  EXPECT_EQ(
      ComparisonTable(rows),
      "model  scored  right %  claimed %  off %  wrong %  median  heading  calibration  frames/fix  faulty  "
      "components  training s  us/frame\n"
      "a \"b\"       1    100.0      100.0    0.0     0.00   0.250      0.0         10.0         3.0       0 "
      " "
      "         7           -       500\n");
  EXPECT_THAT(ComparisonJson(rows),
              HasSubstr(R"([{"model":"a \"b\"","frames":4,"count":1,"right_pct":100.0,)"));
  EXPECT_THAT(ComparisonJson(rows), HasSubstr(R"("training_s":null)"));
}

}  // namespace
}  // namespace bearings::server
