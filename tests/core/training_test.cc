#include <gmock/gmock.h>

#include "core/assessment/verdict.h"
#include "core/map/median.h"
#include "tests/core/ride.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

using testing::HasSubstr;

/// A small survey on disk, whose manifest each test changes.
class Training : public testing::Test {
 protected:
  static const sim::Site& Room() {
    static const sim::Site kSite = sim::MakeRooms({.columns = 1, .seed = 41});
    return kSite;
  }

  static Manifest Record(const std::string& name, const std::vector<sim::Shot>& shots,
                         const sim::RecordingOptions& options = {}) {
    static const ScratchFolder kFolder;
    const std::filesystem::path path = kFolder.path() / name;
    if (!std::filesystem::exists(path)) {
      EXPECT_TRUE(sim::WriteRecording(path, {Room(), kFrontCamera, kImageSize}, shots, options).ok());
    }
    return Must(ReadManifest(path));
  }

  absl::StatusOr<Sections> Run() {
    options_.listener.note = [this](const std::string& note) { notes_.push_back(note); };
    return Train(manifest_, options_);
  }

  Manifest manifest_ = Record("route.csv", sim::PlanRoute(Room(), 0.25));
  TrainOptions options_{.camera = kFrontCamera};
  std::vector<std::string> notes_;
};

TEST_F(Training, GivesTheSameBytesTwiceAndNothingToNote) {
  EXPECT_EQ(Must(Run()).Checksum(), Must(Run()).Checksum());
  EXPECT_THAT(notes_, testing::IsEmpty());
}

TEST_F(Training, NamesAndLeavesOutTheViewsWhosePosesAreWrong) {
  manifest_ = Record("grid.csv", sim::PlanGrid(Room(), 0.8, 12));
  const std::vector<Pose2> mistakes = {{0.6, 0, 0}, {0, 0, 0.5}, {-1.5, 0.7, 2}};
  std::vector<testing::Matcher<std::string>> expected;
  for (size_t i = 0; i < mistakes.size(); ++i) {
    ManifestRow& row = manifest_.rows[(i + 1) * manifest_.rows.size() / 4 + i];
    row.pose = *row.pose * mistakes[i];
    expected.push_back(HasSubstr("Left out " + row.image));
  }
  ASSERT_TRUE(Run().ok());
  EXPECT_THAT(notes_, testing::ElementsAreArray(expected));
}

TEST_F(Training, AveragesOutNoiseInThePosesAndWidensTheCovariance) {
  manifest_ = Record("noisy.csv", sim::PlanRoute(Room(), 0.25),
                     {.position_noise_m = 0.03, .heading_noise_rad = Radians(0.7)});
  Ride ride({Room(), Must(Model::Open(Must(Run())))}, Room().tour.At(0));
  std::vector<double> errors, sigmas;
  for (int i = 0; i < 150; ++i) {
    const Answer answer = ride.Drive(1).back();
    errors.push_back(ride.Error(answer));
    sigmas.push_back(errors.back() /
                     std::sqrt(answer.estimate->covariance[0] + answer.estimate->covariance[4]));
  }
  EXPECT_LT(Median(errors), 0.035);  // The survey's own median error.
  EXPECT_LT(Quantile(sigmas, 0.9), 2);
  EXPECT_THAT(notes_, testing::IsEmpty());
}

TEST_F(Training, SaysSoWhenHeadingsRunTheWrongWay) {
  for (ManifestRow& row : manifest_.rows) row.pose->yaw *= -1;
  const auto model = Must(Model::Open(Must(Run())));
  EXPECT_THAT(notes_, testing::Contains(HasSubstr("agree poorly")));
  const Verdict verdict = Verdict::Of(*model, Must(Assess(model, {})));
  EXPECT_EQ(verdict.grade, "poor");
  EXPECT_THAT(verdict.advice.front(), HasSubstr("contradict each other"));
}

TEST_F(Training, ScatteredPosesAreASurveyToo) {
  manifest_ = Record("scatter.csv", sim::PlanScatter(Room(), 300, 1));
  Ride ride({Room(), Must(Model::Open(Must(Run())))}, Room().tour.At(1));
  const Answer answer = ride.Settle();
  EXPECT_EQ(answer.state, State::kLocalized);
  EXPECT_LT(ride.Error(answer), 0.05);
}

TEST_F(Training, WithoutACameraItSaysSoAndAnswersWithANearbyView) {
  options_.camera = {};
  Ride ride({Room(), Must(Model::Open(Must(Run())))}, Room().tour.At(0), {}, {.cameras = {{}}});
  EXPECT_THAT(notes_, testing::ElementsAre(HasSubstr("without geometry, because no camera was given")));
  EXPECT_GE(std::ranges::count(ride.Drive(100), State::kLocalized, &Answer::state), 50);
  EXPECT_EQ(ride.wrong_claims, 0);
}

TEST_F(Training, ASessionMustNameItsMountIfTheSurveyHadOne) {
  manifest_.rows.resize(12);
  options_.camera.mount->x = 0.3;
  EXPECT_THAT(Localizer::Create(Must(Model::Open(Must(Run()))), {.cameras = {{kFrontCamera.lens}}}),
              IsRefusedWith("mounted at 0.3,0,0.6,0,0,0"));
}

TEST_F(Training, OneImageOrTheSameOneThriceStillGivesNumbers) {
  for (const size_t count : {1, 3}) {
    manifest_.rows.assign(count, ManifestRow(manifest_.rows.front()));
    Ride ride({Room(), Must(Model::Open(Must(Run())))}, Room().tour.At(0));
    const Answer answer = ride.Drive(3).back();
    EXPECT_TRUE(answer.estimate->map_from_robot.IsFinite());
    EXPECT_GE(answer.confidence, 0);
    EXPECT_THAT(notes_.back(), HasSubstr("too few views agree"));
  }
}

TEST_F(Training, KeepsAMapIdOnlyForASurveyInTheSameFrame) {
  options_.same_frame_as = Must(Model::Open(Must(Run())));
  const std::string id = options_.same_frame_as->map().info().id;
  manifest_ = Record("again.csv", sim::PlanRoute(Room(), 0.4));
  const auto again = Must(Model::Open(Must(Run())));
  EXPECT_EQ(again->map().info().id, id);
  Ride ride({Room(), options_.same_frame_as}, Room().tour.At(0));
  ride.Drive(10);
  ASSERT_TRUE(ride.localizer.SwitchModel(again).ok());
  EXPECT_FALSE(ride.Drive(1).back().searched);

  for (ManifestRow& row : manifest_.rows) row.pose->x += 0.3;
  EXPECT_THAT(Run(), IsRefusedWith("shifted by 0.30"));
  options_.same_frame_as = nullptr;
  EXPECT_THAT(ride.localizer.SwitchModel(Must(Model::Open(Must(Run())))),
              IsRefusedWith("the session is on map " + id));
}

TEST_F(Training, AnErrorNamesTheRowAndTheCause) {
  const ScratchFolder folder;
  ManifestRow& row = manifest_.rows[5];
  row.path = folder.path() / "gone.jpg";
  EXPECT_THAT(Run(), testing::AllOf(IsRefusedWith("route.csv:7: "), IsRefusedWith("gone.jpg")));
  row.path = folder.Write("wide.jpg", EncodeJpeg(GreyImage({160, 90}), 80));
  EXPECT_THAT(Run(), IsRefusedWith("160x90"));
  row.pose.reset();
  EXPECT_THAT(Run(), IsRefusedWith("route.csv:7: a survey needs x and y"));
  options_.settings["kernel"] = "rbf";
  EXPECT_THAT(Run(), IsRefusedWith("method fast has no setting --kernel"));
}

TEST_F(Training, AModelWithAValidChecksumAndContradictorySectionsIsRefused) {
  const Sections good = Must(Run());
  for (const char* name : {"map.info", "map.views", "map.places.ends", "canvas", "index.basis", "scene.eyes",
                           "scene.starts", "scene.calibration", "scene.look_alikes", "method"}) {
    const std::string_view bytes = *good.Text(name);
    for (const std::string& changed :
         {std::string(bytes.size(), '\xFF'), std::string(bytes.substr(0, bytes.size() / 2))}) {
      Sections bad = good;
      bad.PutText(name, changed);
      EXPECT_FALSE(Model::Open(bad).ok()) << name;
    }
  }
  Sections extended = good;
  extended.PutText("from.a.later.release", "skipped");
  EXPECT_TRUE(Model::Open(extended).ok());
}

}  // namespace
}  // namespace bearings
