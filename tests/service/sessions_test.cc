// Sessions, limits and what an operator sees.
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

// AddressSanitizer keeps freed memory back on purpose.
#ifdef __SANITIZE_ADDRESS__
constexpr double kFlatMegabytes = 1000;
#else
constexpr double kFlatMegabytes = 8;
#endif

v1::LocalizeRequest ResetRequest() {
  v1::LocalizeRequest request;
  request.mutable_reset();
  return request;
}

TEST(Sessions, TwoRobotsWithOneIdCannotDisturbEachOther) {
  const Server server;
  PlainRobot alone(server.Connect()), disturbed(server.Connect()), twin(server.Connect());
  twin.step = 70;
  for (int i = 0; i < 20; ++i) {
    twin.Step();
    twin.Say(ResetRequest());
    EXPECT_EQ(disturbed.Step().DebugString(), alone.Step().DebugString());
  }
}

TEST(Sessions, AResumedBeliefIsClaimedOnceAFrameConfirmsItAndTheOldStreamIsShutOut) {
  const Server server;
  PlainRobot before(server.Connect());
  before.Localize();
  PlainRobot after(server.Connect(), Resuming(before.opened));
  ASSERT_TRUE(after.opened.resumed());
  after.step = before.step;
  const v1::Answer blind = after.Show("");
  EXPECT_EQ(blind.reason(), v1::REASON_UNCONFIRMED);
  EXPECT_TRUE(blind.has_estimate());
  const v1::Answer confirmed = after.Step();
  EXPECT_TRUE(Claims(confirmed, after.step));
  v1::LocalizeResponse response;
  EXPECT_TRUE(absl::IsAborted(before.stream.Exchange(FrameRequest(99), &response)));
}

TEST(Sessions, OneWithoutAStreamExpires) {
  const Server server({"--idle-seconds", "1"});
  const v1::SessionOpened opened = PlainRobot(server.Connect()).opened;
  ASSERT_TRUE(server.EventuallyLogs("session expired"));
  EXPECT_FALSE(PlainRobot(server.Connect(), Resuming(opened)).opened.resumed());
}

TEST(Sessions, ARefusedCommandDoesNotEndTheStream) {
  const Server server;
  PlainRobot robot(server.Connect());
  robot.Localize();
  v1::LocalizeRequest request;
  request.mutable_set_pose()->mutable_map_from_robot()->set_x(NAN);
  EXPECT_NE(robot.Say(request).result().error(), "");
  request.mutable_get_table()->set_headings(-1);
  EXPECT_THAT(robot.Say(request).result().error(), HasSubstr("headings"));
  request.mutable_save_recording();
  EXPECT_THAT(robot.Say(request).result().error(), HasSubstr("--record"));
  EXPECT_EQ(robot.Step().state(), v1::STATE_LOCALIZED);
}

TEST(Limits, OnlyTheOperatorCanLowerTheConfidenceFloor) {
  v1::OpenSession open = Opening();
  open.mutable_setup()->mutable_decision()->set_required_confidence(0.5);
  EXPECT_THAT(PlainRobot(Server().Connect(), open).status, IsRefusedWith("--confidence-floor"));
  EXPECT_TRUE(PlainRobot(Server({"--confidence-floor", "0.5"}).Connect(), open).status.ok());
}

TEST(Limits, ARobotThatFloodsAndDoesNotReadGetsItsNewestFrameAndIsToldOfTheRest) {
  constexpr int kFrames = 20'000;  // 100 MB
  const Server server({"--threads", "1", "--max-frame-rate", "100"});
  PlainRobot flooder(server.Connect()), other(server.Connect());
  other.Localize();
  const double megabytes = server.process.ResidentMegabytes();
  for (int step = 0; step < kFrames; ++step) {
    ASSERT_TRUE(flooder.stream.Write(FrameRequest(step)));
    if (step % 1000 != 0) continue;
    EXPECT_EQ(other.Step().state(), v1::STATE_LOCALIZED);
  }
  EXPECT_LT(server.process.ResidentMegabytes(), megabytes + kFlatMegabytes);

  int answered = 0, dropped = 0;
  for (v1::LocalizeResponse response; response.answer().sequence() != kFrames; ++answered) {
    Check(flooder.stream.Read(&response));
    dropped += response.answer().dropped();
  }
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(answered + dropped, kFrames);
  EXPECT_EQ(server.Metric(R"(bearings_frames_total{outcome="dropped"})"), dropped);
}

TEST(Limits, ARobotWhoseResponsesBackUpHoldsUpNeitherOthersNorTheServersEnd) {
  Server server({"--threads", "1", "--drain-seconds", "1"});
  PlainRobot deaf(server.Connect()), other(server.Connect());
  other.Localize();
  const double megabytes = server.process.ResidentMegabytes();
  v1::LocalizeRequest request;
  request.mutable_get_table()->set_headings(360);
  for (int i = 0; i < 1000; ++i) {  // Tens of megabytes of responses.
    ASSERT_TRUE(deaf.stream.Write(request));
    ASSERT_TRUE(other.Step().has_estimate());
  }
  EXPECT_LT(server.process.ResidentMegabytes(), megabytes + kFlatMegabytes);
  EXPECT_EQ(server.Stop(SIGTERM), 0);
}

TEST(Limits, MemoryStaysFlatAsRobotsComeAndGo) {
  const Server server({"--threads", "1", "--max-sessions", "20"});
  const auto churn = [&](int robots) {
    for (int i = 0; i < robots; ++i) {
      PlainRobot robot(server.Connect());
      robot.step = i;
      for (int frame = 0; frame < 3; ++frame) robot.Step();
    }
    return server.process.ResidentMegabytes();
  };
  const double warm = churn(100);
  EXPECT_LT(churn(1000), warm + kFlatMegabytes);
}

TEST(Operator, SigtermTurnsReadinessOffThenEndsStreams) {
  Server server({"--drain-notice-seconds", "3"});
  PlainRobot robot(server.Connect());
  EXPECT_EQ(server.Get("/readyz").status, 200);
  server.process.Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return server.Get("/readyz").status == 503; }));
  EXPECT_EQ(server.Get("/livez").status, 200);
  EXPECT_EQ(robot.Step().sequence(), 1);
  v1::LocalizeResponse response;
  EXPECT_THAT(robot.stream.Read(&response), IsRefusedWith("stopping"));
  EXPECT_EQ(server.Stop(0), 0);
}

TEST(Operator, TheFleetShowsInTheListTheMetricsAndAJsonLog) {
  Server server;
  v1::OpenSession open = Opening();
  open.set_robot_id(R"(cart "7", é)");
  PlainRobot robot(server.Connect(), open);
  robot.Localize();
  EXPECT_THAT(server.Ask({"sessions"}).out, ::testing::ContainsRegex("cart \"7\", é .* localized"));
  EXPECT_EQ(server.Metric(R"(bearings_sessions{state="localized"})"), 1);
  EXPECT_EQ(server.Metric("bearings_time_to_localize_seconds_count"), 1);
  EXPECT_EQ(server.Metric(R"(bearings_stage_seconds_count{stage="wait"})"), robot.step + 1);

  ASSERT_EQ(server.Stop(SIGTERM), 0);
  std::istringstream log(server.process.err());
  nlohmann::json change;
  for (std::string line; std::getline(log, line);) {
    EXPECT_THAT(line, Not(HasSubstr(robot.opened.resume_token())));
    if (const auto entry = nlohmann::json::parse(line); entry["event"] == "state changed") change = entry;
  }
  EXPECT_EQ(change["robot"], open.robot_id());
  EXPECT_EQ(change["to"], "localized");
  EXPECT_EQ(change["reason"], "matched");
}

TEST(Operator, ARobotThatIsCarriedLeavesARecordingThatReplaysExactly) {
  const ScratchFolder recordings;
  const Server server({"--record", recordings.path()});
  PlainRobot robot(server.Connect());
  robot.Localize();
  robot.Say(ResetRequest());
  robot.Localize();
  EXPECT_TRUE(is_empty(recordings.path()));
  for (int i = 0; i < 10; ++i) robot.Show(Site::Get().Jpeg(robot.step + 60));
  ASSERT_TRUE(server.EventuallyLogs("recording saved"));
  ASSERT_EQ(server.Ask({"sessions", "record", robot.opened.session_id()}).exit_code, 0);
  ASSERT_TRUE(server.EventuallyLogs("-asked.recording"));

  for (const auto& file : std::filesystem::directory_iterator(recordings.path())) {
    const Finished run = server.Ask({"replay", file.path()});
    ASSERT_EQ(run.exit_code, 0) << run.err;
    EXPECT_GT(std::stoi(run.out), 2);
    EXPECT_THAT(run.out,
                HasSubstr(", " + std::to_string(std::stoi(run.out)) + " answered exactly as recorded"));
  }
}

}  // namespace
}  // namespace bearings::testing
