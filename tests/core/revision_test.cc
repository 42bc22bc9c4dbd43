#include "core/map/revision.h"

#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "core/map/median.h"
#include "core/map/merge.h"
#include "tests/core/ride.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

using ModelPointer = std::shared_ptr<const Model>;

constexpr sim::Area kWestRoom = {0, 0, 6, 5}, kEastRoom = {6, 0, 6, 5};

/// As under an infrared lamp, where things that differ by day come out alike, and the other way round.
GreyImage AtNight(GreyImage image) {
  for (uint8_t& grey : image.pixels) grey = static_cast<uint8_t>(128 + 100 * std::sin(grey / 18.0));
  return image;
}

/// Two rooms, of which the model has the western one.
class Revising : public testing::Test {
 protected:
  static const sim::Site& Site() {
    static const sim::Site kSite = sim::MakeRooms({.seed = 23});
    return kSite;
  }

  static const ModelPointer& West() {
    static const ModelPointer kModel =
        Survey({Site(), kFrontCamera, kImageSize}, sim::PlanGrid(Site(), 0.8, 10, kWestRoom),
               {.camera = kFrontCamera});
    return kModel;
  }

  Manifest Record(const sim::Renderer& renderer, const std::vector<sim::Shot>& shots) {
    const std::filesystem::path path = folder_.path() / std::to_string(++recordings_) / "more.csv";
    EXPECT_TRUE(sim::WriteRecording(path, renderer, shots).ok());
    return Must(ReadManifest(path));
  }

  Manifest Route() { return Record({Site(), kFrontCamera, kImageSize}, sim::PlanRoute(Site(), 0.4)); }

  static absl::StatusOr<ModelPointer> Run(const ModelPointer& model, const Changes& changes,
                                          const Camera& camera = kFrontCamera) {
    ASSIGN_OR_RETURN(Sections sections, Revise(model, changes, {.camera = camera}));
    return Model::Open(std::move(sections));
  }

  struct Score {
    int claimed = 0, wrong = 0;
    double median_error = 0;
  };

  /// Of a hundred single frames.
  static Score Try(const ModelPointer& model, const sim::Renderer& renderer, const sim::Area& area,
                   bool night = false) {
    sim::Random random{9};
    Score score;
    std::vector<double> errors;
    for (int i = 0; i < 100; ++i) {
      const Pose2 truth = *Site().RandomPose(random, area);
      GreyImage image = renderer.Render({.map_from_robot = truth, .time_s = 1e4 + i});
      if (night) image = AtNight(image);
      const Answer answer =
          Must(Localizer::Create(model, {.cameras = {renderer.camera()}})).Process({.image = AsBytes(image)});
      score.wrong += IsWrongClaim(answer, truth);
      score.claimed += answer.state == State::kLocalized && ErrorOf(answer, truth) < 0.5;
      errors.push_back(ErrorOf(answer, truth));
    }
    score.median_error = Median(errors);
    return score;
  }

  const sim::Renderer day_{Site(), kFrontCamera, kImageSize, {.seed = 1}};
  ScratchFolder folder_;
  int recordings_ = 0;
};

TEST_F(Revising, ANewRoomFromAnotherCameraJoinsTheMapUnderItsId) {
  const Camera other = {FieldOfViewLens{Radians(85)}, Mount{.x = 0.2, .z = 0.8}};
  const Manifest east =
      Record({Site(), other, {320, 240}}, sim::PlanGrid(Site(), 0.8, 10, {{4.5, 0, 7.5, 5}}));
  const ModelPointer both = Must(Run(West(), {.added = east}, other));
  EXPECT_EQ(both->map().info().id, West()->map().info().id);
  ASSERT_EQ(both->map().view_count(), West()->map().view_count() + std::ssize(east.rows));
  for (int view = 0; view < West()->map().view_count(); ++view)
    ASSERT_EQ(both->map().view(view).id, West()->map().view(view).id);
  std::set<std::string> names;
  for (const Place& place : both->map().places()) EXPECT_TRUE(names.insert(place.name).second) << place.name;

  const Score score = Try(both, day_, kEastRoom);
  EXPECT_GE(score.claimed, 70);
  EXPECT_EQ(score.wrong, 0);
  EXPECT_LT(score.median_error, 0.03);

  Ride ride({Site(), West()}, Site().tour.At(0));
  ASSERT_EQ(ride.Drive(10).back().state, State::kLocalized);
  ASSERT_TRUE(ride.localizer.SwitchModel(both).ok());
  EXPECT_GE(std::ranges::count(ride.Drive(400), State::kLocalized, &Answer::state), 390);
  EXPECT_EQ(ride.wrong_claims, 0);
}

TEST_F(Revising, ANightSurveyHelpsByNightAndCostsNothingByDay) {
  const std::vector<sim::Shot> shots = sim::PlanGrid(Site(), 0.7, 10, kWestRoom);
  const Manifest night = Record(day_, shots);
  for (size_t i = 0; i < shots.size(); ++i)
    std::ofstream(night.rows[i].path) << EncodeJpeg(AtNight(day_.Render(shots[i])), 85);
  const ModelPointer both = Must(Run(West(), {.added = night}));
  const Score before = Try(West(), day_, kWestRoom, true), after = Try(both, day_, kWestRoom, true);
  EXPECT_GT(after.claimed, before.claimed + 10);
  EXPECT_EQ(after.wrong, 0);
  EXPECT_GE(Try(both, day_, kWestRoom).claimed, Try(West(), day_, kWestRoom).claimed - 1);

  const ModelPointer undone = Must(Run(both, {.dropped_surveys = {"more.csv"}}));
  EXPECT_EQ(undone->map().info().surveys.size(), 1);
  EXPECT_EQ(undone->map().view_count(), West()->map().view_count());
}

TEST_F(Revising, ARegionIsDroppedOrReplaced) {
  const Region south = Must(Region::Parse("0,0,6,2.5"));
  const auto in_south = [&](const ModelPointer& model, int survey) {
    return std::ranges::count_if(model->map().views(), [&](const View& view) {
      return view.survey == survey && south.Holds(view.pose);
    });
  };
  const ModelPointer dropped = Must(Run(West(), {.dropped_regions = {south}}));
  EXPECT_EQ(dropped->map().view_count(), West()->map().view_count() - in_south(West(), 0));
  EXPECT_EQ(Try(dropped, day_, kWestRoom).wrong, 0);

  sim::Site changed = Site();
  for (int crate = 0; crate < 4; ++crate) changed.Move("crate " + std::to_string(crate), 0.5, 0);
  const sim::Renderer now(changed, kFrontCamera, kImageSize);
  const ModelPointer replaced =
      Must(Run(West(), {.dropped_regions = {south},
                        .added = Record(now, sim::PlanGrid(changed, 0.7, 10, {{0, 0, 6, 2.5}}))}));
  EXPECT_EQ(in_south(replaced, 0), 0);
  EXPECT_GT(in_south(replaced, 1), 0);
  EXPECT_GE(Try(replaced, now, kWestRoom).claimed, 80);
}

TEST_F(Revising, ASurveyThatIsMisalignedWhollyOrInPartIsRefused) {
  const auto moved = [&, route = Route()](const Pose2& by, size_t first, size_t count) {
    Manifest survey = route;
    for (ManifestRow& row : std::span(survey.rows).subspan(first, std::min(count, route.rows.size())))
      row.pose = Pose2{row.pose->x + by.x, row.pose->y + by.y, row.pose->yaw + by.yaw};
    return Run(West(), {.added = survey});
  };
  EXPECT_THAT(moved({0.2, 0, 0}, 0, SIZE_MAX), IsRefusedWith("shifted by 0.20"));
  EXPECT_THAT(moved({0, 0, Radians(4)}, 0, SIZE_MAX), IsRefusedWith("turned by 4.0°"));
  EXPECT_THAT(moved({100, 0, 0}, 0, SIZE_MAX), IsRefusedWith("0 of the survey's images were taken where"));
  EXPECT_THAT(moved({0, 0.4, 0}, 5, 12), IsRefusedWith("part of the survey is not in the frame"));
}

TEST_F(Revising, AMistakenChangeIsRefusedWithItsCause) {
  EXPECT_THAT(Run(West(), {.dropped_regions = {Must(Region::Parse("50,50,60,60"))}}),
              IsRefusedWith("holds none"));
  EXPECT_THAT(Run(West(), {.dropped_regions = {Must(Region::Parse("9,9,-9,-9"))}}),
              IsRefusedWith("every view"));
  EXPECT_THAT(Run(West(), {.dropped_surveys = {"night"}}), IsRefusedWith("It has: survey.csv"));
  const Changes again = {
      .added = Record({Site(), kFrontCamera, kImageSize}, sim::PlanGrid(Site(), 0.8, 10, kWestRoom))};
  EXPECT_THAT(Run(West(), again), IsRefusedWith("already holds this survey"));
  EXPECT_THAT(Run(West(), {.added = Route()}, {}), IsRefusedWith("needs the camera's lens"));
}

TEST_F(Revising, ASurveyWhoseNameIsTakenIsToldItsOwnAndEachIsDroppedOnce) {
  Manifest more = Route();
  more.path.replace_filename("survey.csv");
  std::vector<std::string> notes;
  TrainOptions options{.camera = kFrontCamera};
  options.listener.note = [&](const std::string& note) { notes.push_back(note); };
  const Changes drop = {.dropped_surveys = {"survey.csv"}};
  const ModelPointer replaced = Must(
      Model::Open(Must(Revise(West(), {.dropped_surveys = drop.dropped_surveys, .added = more}, options))));
  EXPECT_THAT(notes, testing::Contains(testing::HasSubstr("views as 1/survey.csv")));
  EXPECT_THAT(Run(replaced, drop), IsRefusedWith("It has: 1/survey.csv"));
}

TEST_F(Revising, APapersMethodKeepsItsSettings) {
  const ModelPointer model =
      Survey(day_, sim::PlanGrid(Site(), 1, 8),
             {.method = "pca", .settings = {{"components", "11"}}, .camera = kFrontCamera});
  const ModelPointer revised = Must(Run(model, {.dropped_regions = {Must(Region::Parse("6,0,12,5"))}}));
  EXPECT_EQ(revised->method_name(), "pca");
  EXPECT_THAT(revised->method().Details(), testing::Contains(testing::Pair("components", "11")));
  EXPECT_LT(revised->map().view_count(), model->map().view_count());
}

TEST(Append, AViewJoinsThePlaceOfItsNameThoughTwoOthersShareOne) {
  Map::Contents map{.info = {.surveys = {{"day"}}},
                    .views = {{.place = 0}, {.pose = {1}, .place = 1}, {.pose = {2}, .place = 2}},
                    .place_names = {"#1", UnnamedPlace(1), "dock"}};
  Append({.info = {.surveys = {{"night"}}}, .views = {{.pose = {2}}}, .place_names = {"dock"}}, map);
  EXPECT_EQ(map.place_names[map.views.back().place], "dock");
}

TEST_F(Revising, ATwinThatIsDroppedIsStillNotClaimedAsTheOneThatStays) {
  const sim::Site site = sim::MakeWarehouse({.aisle_length = 7.5, .identical = true});
  const ModelPointer whole =
      Survey({site, kFrontCamera, kImageSize}, sim::PlanRoute(site, 0.3), {.camera = kFrontCamera});
  const ModelPointer one = Must(Run(whole, {.dropped_regions = {Must(Region::Parse("-1,4.5,30,30"))}}));
  for (const ModelPointer& model :
       {one, Must(Run(one, {.dropped_regions = {Must(Region::Parse("0,0,2,3"))}}))}) {
    Ride ride({site, model}, {sim::kCrossAisleWidth, 1.5 * sim::kAislePitch, 0});
    for (int i = 0; i < 60; ++i) {
      ride.robot.Drive({.m_per_s = 0.8});
      ride.Look();
    }
    EXPECT_EQ(ride.wrong_claims, 0);
  }
}

TEST_F(Revising, OnceTheFirstCameraHasGoneARobotMustNameItsOwn) {
  const Camera other = {kFrontCamera.lens, Mount{.x = 0.4, .z = 0.6}};
  const Manifest again = Record({Site(), other, kImageSize}, sim::PlanRoute(Site(), 0.4));
  const ModelPointer replaced = Must(Run(West(), {.dropped_surveys = {"survey.csv"}, .added = again}, other));
  EXPECT_EQ(Must(West()->CameraAsInSurvey()), kFrontCamera);
  EXPECT_THAT(replaced->CameraAsInSurvey(), IsRefusedWith("give the robot's lens and mount"));
  EXPECT_THAT(Localizer::Create(replaced, {.cameras = {{kFrontCamera.lens}}}),
              IsRefusedWith("needs its mount"));
}

TEST(Region, HoldsItsInsideAndItsEdges) {
  const Region corner = Must(Region::Parse("0,0, 4,0, 4,1, 1,1, 1,4, 0,4"));
  for (const Pose2& inside : {Pose2{0.5, 3}, {3, 0.5}, {0.5, 1}, {4, 1}, {2, 0}})
    EXPECT_TRUE(corner.Holds(inside));
  for (const Pose2& outside : {Pose2{2, 2}, {-1, 1}, {5, 1}, {-1, 4}}) EXPECT_FALSE(corner.Holds(outside));
  for (const char* text : {"", "1,2", "1,2,3,4,5", "1,2,3,x", "0,0,1,nan"})
    EXPECT_THAT(Region::Parse(text), IsRefusedWith("is not a region"));
}

}  // namespace
}  // namespace bearings
