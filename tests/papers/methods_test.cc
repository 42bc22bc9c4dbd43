#include <gtest/gtest.h>

#include "tests/papers/sites.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

constexpr sim::Area kMiddle{2, 1.5, 2, 1.5};

const sim::Site& Room() {
  static const sim::Site kRoom = sim::MakeRooms({.columns = 1});
  return kRoom;
}

sim::Renderer CameraIn(const sim::Site& site, uint64_t day = 0) {
  return {site, kForwardCamera, {80, 60}, {.seed = day}};
}

const Recorded& Grid() {
  static const Recorded kGrid(CameraIn(Room()), sim::PlanGrid(Room(), 0.5, 24, kMiddle));
  return kGrid;
}

const Recorded& Episodes() {
  static const Recorded kEpisodes(CameraIn(Room(), 1), sim::PlanEpisodes(Room(), 30, 24, {}, kMiddle));
  return kEpisodes;
}

const Recorded& DriveElsewhere() {
  static const sim::Site kOther = sim::MakeRooms({.seed = 9});
  static const Recorded kDrive(CameraIn(kOther), sim::PlanDrive(kOther, 200, {.step_s = 0.3}));
  return kDrive;
}

using EigenspaceMethod = testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(, EigenspaceMethod, testing::Values("pca", "kpca", "kpca kernel=quadratic", "apex"));

TEST_P(EigenspaceMethod, LocalizesATurningRobot) {
  const auto model = Grid().TrainModel(GetParam());
  const Accuracy accuracy =
      AccuracyOf(server::EvaluateModel(model, Episodes().manifest(), {server::RunMode::kActive}).value());
  EXPECT_GE(accuracy.claimed_pct, 80);
  EXPECT_EQ(accuracy.wrong_pct, 0);
}

TEST(PapersRule, AcceptsEarlyAndWithoutAGateEvenInAnotherBuilding) {
  const auto model = Grid().TrainModel("kpca covariance=literal gate=off");
  const LocalizerOptions rule{.turn = {.fixed_turn_rad = Radians(15)},
                              .decision = {.required_confidence = 0.5, .marginalize_headings = true}};
  const server::Tally tally =
      server::RunFrames(model, Episodes().manifest(), {server::RunMode::kActive, rule}).value();
  EXPECT_EQ(tally.fixes, 30);
  EXPECT_LT(tally.frames, 2 * 30);
  EXPECT_GT(
      server::RunFrames(model, DriveElsewhere().manifest(), {server::RunMode::kSingle, rule}).value().fixes,
      10);
}

using PaperMethod = testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(, PaperMethod,
                         testing::Values("pca", "kpca", "apex", "supervised features=4",
                                         "supervised recipe=paper features=3 refine=on"));

TEST_P(PaperMethod, ClaimsNothingInAnotherBuilding) {
  EXPECT_EQ(
      server::RunFrames(Grid().TrainModel(GetParam()), DriveElsewhere().manifest(), {server::RunMode::kTrack})
          .value()
          .fixes,
      0);
}

TEST_P(PaperMethod, ADegenerateSurveyGetsAModelOrAMessage) {
  const auto train = [&](const auto& keep_row) -> absl::StatusOr<server::Evaluation> {
    Manifest survey = Grid().manifest();
    survey.rows.clear();
    for (int i = 0; ManifestRow row : Grid().manifest().rows) {
      if (keep_row(i++, row)) survey.rows.push_back(row);
    }
    ASSIGN_OR_RETURN(server::Evaluation evaluation,
                     server::TrainAndEvaluate(survey, Grid().Options(GetParam()), survey, {}));
    for (const Outcome& outcome : evaluation.tally.outcomes) {
      EXPECT_TRUE(outcome.estimate.value().IsFinite() && std::isfinite(outcome.confidence));
    }
    return evaluation;
  };
  const auto identical = [](int i, ManifestRow& row) {
    return row.path = Grid().manifest().rows[0].path, i % 5 == 0;
  };
  EXPECT_THAT(train(identical), IsRefusedWith("all alike"));
  EXPECT_FALSE(train([](int i, auto&) { return i == 0; }).ok());
  EXPECT_TRUE(train([](int i, auto&) { return i < 5 * 24 && i % 4 == 0; }).ok());  // On one line.
  const auto one_place = train([](int i, auto&) { return i < 24; });
  if (std::string_view(GetParam()).starts_with("supervised")) {
    EXPECT_THAT(one_place, IsRefusedWith("needs 5 places"));
  } else {
    EXPECT_EQ(AccuracyOf(one_place.value()).right_pct, 100);
  }
}

TEST(PaperMethods, RefuseAModelWithNumbersThatAreMissingOrNotFinite) {
  for (const auto& [method, name] : {std::pair("kpca", "eigenspace/weights"),
                                     {"kpca", "eigenspace/kernel_views"},
                                     {"pca", "gate/level"},
                                     {"pca", "eigenspace/header"},
                                     {"supervised features=1", "supervised/densities"}}) {
    Sections sections = Grid().TrainModel(method)->sections();
    std::vector<float> values(sections.Array<float>(name).value().size(), NAN);
    sections.PutArray(name, values);
    EXPECT_THAT(Model::Open(sections), IsRefusedWith(name));
    sections.PutArray(name, std::vector<float>());
    EXPECT_THAT(Model::Open(sections), IsRefusedWith(name));
  }
}

TEST(PaperMethods, TrainToTheSameBytesAndNameABadSetting) {
  for (const char* method : {"kpca", "supervised features=2"}) {
    EXPECT_EQ(Grid().TrainModel(method)->version(), Grid().TrainModel(method)->version());
  }
  const auto train = [](const char* method) { return Train(Grid().manifest(), Grid().Options(method)); };
  EXPECT_THAT(train("kpca kernel=poly"), IsRefusedWith("not one of rbf, quadratic"));
  EXPECT_THAT(train("pca variance=60"), IsRefusedWith("--variance is '60', not a number from 0.01 to 1"));
  EXPECT_THAT(train("pca variance=0.5 components=3"), IsRefusedWith("not both"));
  EXPECT_THAT(train("supervised input=spectra"), IsRefusedWith("needs --panorama or --ring"));
}

}  // namespace
}  // namespace bearings
