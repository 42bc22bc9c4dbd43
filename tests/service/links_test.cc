// The client library on bad Wi-Fi, and replicas.
#include <csignal>

#include "tests/service/support/bad_link.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

TEST(Links, BothEndsNoticeASilentDropAndTheSessionResumesOnAnotherReplica) {
  const Redis redis;
  const Server first(redis.Flags()), second(redis.Flags());
  BadLink wifi(first.port);
  const auto robot = client::Robot::Create(LibraryOptions(wifi.address())).value();
  // Meanwhile this one sends nothing but pings, for longer than either end waits for a sign of life.
  const auto idle = client::Robot::Create(LibraryOptions(second.address)).value();
  int step = -1, idle_step = -1;
  Localize(*robot, step);
  Localize(*idle, idle_step);

  wifi.stalled = true;
  EXPECT_TRUE(Eventually([&] { return absl::IsUnavailable(robot->status()); }));
  EXPECT_TRUE(Eventually([&] { return first.Metric(R"(bearings_sessions{state="disconnected"})") == 1; }));
  wifi.target_port = second.port;
  wifi.stalled = false;
  ASSERT_TRUE(Eventually([&] { return robot->status().ok(); }));

  client::Capture blind = CaptureAt(++step);
  blind.image.reset();
  const Answer carried = robot->WaitFor(robot->Send(blind), kPatience).value().answer;
  EXPECT_EQ(carried.reason, Reason::kUnconfirmed);
  EXPECT_TRUE(IsRight(carried.estimate.value().map_from_robot, step));
  Localize(*robot, step);
  EXPECT_EQ(second.Metric(R"(bearings_events_total{event="session_opened"})"), 1) << "the idle robot's";
  EXPECT_EQ(second.Metric(R"(bearings_events_total{event="session_resumed"})"), 1);
  EXPECT_TRUE(idle->status().ok());
}

TEST(Links, AStreamOnAnotherReplicaIsShutOutToo) {
  const Redis redis;
  const Server first(redis.Flags()), second(redis.Flags());
  PlainRobot old(first.Connect());
  old.Localize();
  ASSERT_TRUE(
      Eventually([&] { return PlainRobot(second.Connect(), Resuming(old.opened)).opened.resumed(); }));
  absl::Status end;
  EXPECT_TRUE(Eventually([&] {
    v1::LocalizeResponse response;
    return !(end = old.stream.Exchange(FrameRequest(++old.step), &response)).ok();
  }));
  EXPECT_TRUE(absl::IsAborted(end)) << end;
}

TEST(Links, ServingGoesOnWhileRedisIsDownAndSigtermSavesTheSessions) {
  Redis redis;
  Server first(redis.Flags());
  redis.Stop();
  EXPECT_TRUE(Eventually([&] { return first.Metric("bearings_redis_up") == 0; }));
  PlainRobot robot(first.Connect());
  robot.Localize();
  redis.Start();
  EXPECT_TRUE(Eventually([&] { return first.Metric("bearings_redis_up") == 1; }));
  const PlainRobot latecomer(first.Connect());
  EXPECT_EQ(first.Stop(SIGTERM), 0);
  EXPECT_THAT(first.process.err(), Not(HasSubstr(Redis::kPassword)));

  const Server second(redis.Flags());
  EXPECT_TRUE(PlainRobot(second.Connect(), Resuming(robot.opened)).opened.resumed());
  EXPECT_TRUE(PlainRobot(second.Connect(), Resuming(latecomer.opened)).opened.resumed());
}

TEST(Links, ThroughDelayAndAStallThePoseIsCarriedForwardAndThenNoLongerClaimed) {
  const Server server;
  BadLink wifi(server.port);
  const auto robot = client::Robot::Create(LibraryOptions(wifi.address())).value();
  int step = -1;
  for (const int delay_ms : {25, 250}) {
    wifi.delay_ms = delay_ms;
    Localize(*robot, step);
  }

  wifi.stalled = true;
  double variance = 0;
  for (int age = 1; age <= 30; ++age) {
    const client::Capture now = CaptureAt(++step);
    robot->Send(now);
    const client::CurrentPose pose = robot->PoseAt(now.time_s, now.odometry).value();
    EXPECT_TRUE(IsRight(pose.map_from_robot, step));
    EXPECT_EQ(pose.claimed, pose.age_s <= 2);
    EXPECT_NEAR(pose.age_s, age * Site::kStepS, 1e-9);
    EXPECT_GT(pose.covariance[8], std::exchange(variance, pose.covariance[8]) / 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  wifi.stalled = false;
  Localize(*robot, step);
  EXPECT_TRUE(robot->PoseAt(CaptureAt(step).time_s, CaptureAt(step).odometry)->claimed);
  EXPECT_LT(server.Metric(R"(bearings_stage_seconds_count{stage="wait"})"), step - 20)
      << "stale frames were sent";
}

TEST(Links, RawVgaFramesGoUpAsUnderFiveKilobytesEach) {
  const Server server;
  const BadLink wifi(server.port);
  const auto robot = client::Robot::Create(LibraryOptions(wifi.address())).value();
  ASSERT_TRUE(Eventually([&] { return robot->status().ok(); }));
  const int64_t before = wifi.bytes_up;
  for (int step = 0; step < 5; ++step) {
    const GreyImage image = Site::Get().Render(step, {640, 480});
    const std::string pixels(image.pixels.begin(), image.pixels.end());
    client::Capture capture = CaptureAt(step);
    capture.image = {pixels, "mono8", image.size};
    const Answer answer = robot->WaitFor(robot->Send(capture), kPatience).value().answer;
    EXPECT_TRUE(IsRight(answer.estimate.value().map_from_robot, step));
  }
  EXPECT_LT(wifi.bytes_up - before, 5 * 5000);
}

TEST(Links, AResetTakesTheClaimAwayAtOnce) {
  const Server server;
  const auto robot = client::Robot::Create(LibraryOptions(server.address)).value();
  int step = -1;
  Localize(*robot, step);
  robot->Send(CaptureAt(++step));
  robot->Reset();
  EXPECT_FALSE(robot->PoseAt(0, std::nullopt));
  const client::Capture blind{.time_s = ++step * Site::kStepS, .odometry = CaptureAt(step).odometry};
  EXPECT_EQ(robot->WaitFor(robot->Send(blind), kPatience).value().answer.reason, Reason::kNoEvidence);
}

}  // namespace
}  // namespace bearings::testing
