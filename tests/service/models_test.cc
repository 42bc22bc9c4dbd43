// Models that change while robots use them.
#include "core/formats/files.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

/// Drives on until the condition holds. The robot must keep its pose all the while.
bool KeepsItsPoseUntil(PlainRobot& robot, const std::function<bool(const v1::Answer&)>& condition) {
  return Eventually([&] {
    const v1::Answer answer = robot.Step();
    EXPECT_TRUE(Claims(answer, robot.step)) << answer.DebugString();
    return condition(answer);
  });
}

auto IsOn(const std::shared_ptr<const Model>& model) {
  return [model](const v1::Answer& answer) { return answer.model().version() == model->version(); };
}

auto IsTold(v1::ModelNotice notice) {
  return [notice](const v1::Answer& answer) { return answer.model_notice() == notice; };
}

TEST(Models, AFileOverwrittenInPlaceOrDeletedLeavesEachSessionOnAWholeVersion) {
  const Site& site = Site::Get();
  const Server server;
  v1::OpenSession pin = Opening();
  pin.mutable_model()->set_version(site.first->version());
  PlainRobot follower(server.Connect()), pinned(server.Connect(), pin);
  follower.Localize();
  pinned.Localize();

  server.own_models.Write("site.model", site.Contents("second.model"));
  EXPECT_TRUE(KeepsItsPoseUntil(follower, IsOn(site.second)));
  EXPECT_TRUE(KeepsItsPoseUntil(pinned, IsTold(v1::MODEL_NOTICE_PINNED)));
  EXPECT_TRUE(IsOn(site.first)(pinned.Step()));

  std::filesystem::remove(server.own_models.path() / "site.model");
  EXPECT_TRUE(KeepsItsPoseUntil(follower, IsTold(v1::MODEL_NOTICE_REMOVED)));
  EXPECT_TRUE(absl::IsNotFound(PlainRobot(server.Connect()).status));
  EXPECT_TRUE(PlainRobot(server.Connect(), Resuming(follower.opened)).opened.resumed());
}

TEST(Models, ABadFileIsRefusedByNameAndCauseAndTheOldVersionKeepsServing) {
  const Site& site = Site::Get();
  const Server server;
  const std::string good = site.Contents("second.model");
  std::string corrupt = good, newer = good;
  corrupt[good.size() / 2] ^= 1;
  newer[8] = 99;
  Sections inconsistent = site.second->sections();
  inconsistent.PutArray("map.views", std::vector<View>(3));
  const ScratchFolder folder;
  for (const auto& [bytes, cause] : {std::pair(good.substr(0, 1000), "truncated"),
                                     {corrupt, "corrupt"},
                                     {newer, "written by a newer release"},
                                     {inconsistent.Serialize(), "inconsistent"}}) {
    EXPECT_THAT(server.Ask({"models", "push", folder.Write("site.model", bytes)}).err, HasSubstr(cause));
    Check(WriteFileAtomically(server.own_models.path() / "site.model", bytes));
    EXPECT_TRUE(server.EventuallyLogs(std::string(R"("file":"site.model","cause":")") + cause)) << cause;
    EXPECT_TRUE(IsOn(site.first)(PlainRobot(server.Connect()).Localize()));
  }
  EXPECT_EQ(server.Metric(R"(bearings_model_files_refused{model="site"})"), 1);
}

TEST(Models, ASurveyInNewCoordinatesReachesNoRunningRobot) {
  const Site& site = Site::Get();
  const Server server;
  PlainRobot robot(server.Connect());
  robot.Localize();
  EXPECT_EQ(server.Ask({"models", "push", site / "first.model", "--name", "site"}).err, "");
  ASSERT_THAT(server.Ask({"models", "push", site / "moved.model", "--name", "site"}).err,
              HasSubstr("warning: this version has other coordinates"));
  EXPECT_TRUE(KeepsItsPoseUntil(robot, IsTold(v1::MODEL_NOTICE_OTHER_MAP)));
  EXPECT_EQ(PlainRobot(server.Connect(), Resuming(robot.opened)).opened.model().map_id(),
            site.first->map().info().id);
  EXPECT_EQ(PlainRobot(server.Connect()).opened.model().map_id(), site.moved->map().info().id);
}

TEST(Models, TheLibraryKeepsItsCoordinatesAcrossARestartOntoAnotherMap) {
  const ModelsFolder models;
  std::optional<Server> server(std::in_place, Words{}, &models);
  const auto robot = client::Robot::Create(LibraryOptions(server->address)).value();
  int step = -1;
  const uint64_t last = Localize(*robot, step).sequence;
  const int port = server->port;
  server.reset();
  models.Write("site.model", Site::Get().Contents("moved.model"));
  server.emplace(Words{}, &models, port);
  EXPECT_TRUE(Eventually([&] {
    robot->Send(CaptureAt(++step));
    return absl::IsFailedPrecondition(robot->status());
  }));
  EXPECT_EQ(robot->Latest()->sequence, last);
}

TEST(Models, ACandidateIsTriedPromotedRolledBackPulledAndRemovedOnEveryReplica) {
  const Site& site = Site::Get();
  const ModelsFolder models;
  const Server admin({}, &models), replica({}, &models);
  v1::OpenSession trying = Opening();
  trying.mutable_model()->set_candidate(true);
  PlainRobot usual(replica.Connect()), canary(replica.Connect(), trying);
  usual.Localize();
  canary.Localize();
  const auto run = [&](const Words& words) { EXPECT_EQ(admin.Ask(Words{"models"} + words).err, ""); };

  run({"push", site / "second.model", "--name", "site", "--candidate"});
  EXPECT_TRUE(KeepsItsPoseUntil(canary, IsOn(site.second)));
  EXPECT_TRUE(IsOn(site.first)(usual.Step()));
  run({"promote", "site"});
  EXPECT_TRUE(KeepsItsPoseUntil(usual, IsOn(site.second)));
  run({"rollback", "site"});
  EXPECT_TRUE(KeepsItsPoseUntil(usual, IsOn(site.first)));
  EXPECT_TRUE(KeepsItsPoseUntil(canary, IsOn(site.first)));

  const ScratchFolder folder;
  run({"pull", "site", "--out", folder.path() / "pulled"});
  EXPECT_TRUE(ReadFile(folder.path() / "pulled", 1 << 30).value() == site.Contents("first.model"));
  run({"remove", "site"});
  EXPECT_TRUE(is_empty(models.path()));
  EXPECT_TRUE(KeepsItsPoseUntil(usual, IsTold(v1::MODEL_NOTICE_REMOVED)));
}

TEST(Models, APushCannotLeaveTheFolderOrPassTheLimit) {
  const ScratchFolder outside;
  const Server server({"--max-model-bytes", "1000"});
  const auto push = [&](const std::string& name) {
    return server.Ask({"models", "push", Site::Get() / "first.model", "--name", name}).err;
  };
  EXPECT_THAT(push(outside.path() / "a"), HasSubstr("slash"));
  EXPECT_THAT(push("../" + outside.path().filename().string() + "/a"), HasSubstr("slash"));
  EXPECT_TRUE(is_empty(outside.path()));
  EXPECT_THAT(push("large"), HasSubstr("--max-model-bytes"));
}

}  // namespace
}  // namespace bearings::testing
