#include "server/sessions/scheduler.h"

#include <gmock/gmock.h>

#include "server/byte_budget.h"
#include "server/sessions/inbox.h"
#include "server/sessions/pacer.h"
#include "server/sessions/recorder.h"

namespace bearings::server {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

struct CountedJob final : Scheduler::Job {
  void Run() override { ++turns; }
  int turns = 0;
};

TEST(Scheduler, ACrowdOfLostRobotsGetsItsShareAndEachOfThemAFairTurn) {
  Scheduler scheduler;
  std::vector<CountedJob> tracked(10), lost(100);
  for (CountedJob& job : lost) scheduler.Add(&job, Lane::kLost);
  for (CountedJob& job : tracked) scheduler.Add(&job, Lane::kTracked);
  for (Time now{}; now < Time{} + seconds(10);) {
    const Scheduler::Turn turn = scheduler.Next(now).value();
    turn.job->Run();
    const microseconds cost(turn.lane == Lane::kTracked ? 100 : 2000);
    scheduler.Charge(turn.lane, cost);
    scheduler.Add(turn.job, turn.lane);
    now += cost;
  }
  for (const CountedJob& job : tracked) EXPECT_NEAR(job.turns, 8000, 5);  // 8 s, among 10, at 100 µs.
  for (const CountedJob& job : lost) EXPECT_NEAR(job.turns, 10, 1);       // 2 s, among 100, at 2 ms.
}

TEST(Scheduler, AJobAddedForLaterWaitsUntilThen) {
  Scheduler scheduler;
  CountedJob job;
  const Time due = Time{} + seconds(1);
  scheduler.AddLater(&job, Lane::kTracked, due);
  EXPECT_EQ(scheduler.NextDue(), due);
  EXPECT_FALSE(scheduler.Next(due - milliseconds(1)));
  EXPECT_EQ(scheduler.Next(due).value().job, &job);
  EXPECT_EQ(scheduler.NextDue(), Time::max());
}

TEST(Pacer, GathersAFleetsFramesButNeitherAFewRobotsNorAReplays) {
  Pacer pacer;
  Time now;
  const auto gathers = [&](int frames, Clock::duration since_last) {
    for (int i = 0; i < frames; ++i) pacer.NoteFrame(since_last);
    pacer.Review(now += seconds(1), 200);
    return pacer.gathering();
  };
  EXPECT_TRUE(gathers(2000, milliseconds(100)));
  EXPECT_FALSE(gathers(200, milliseconds(100)));
  EXPECT_FALSE(gathers(5000, microseconds(200)));
}

TEST(Pacer, ThreadsShareABeatAndOneThatIsBehindDoesNotWait) {
  const Time beat = Time() + 1000 * Pacer::kPeriod;
  for (const auto start : {microseconds(1), microseconds(2000)}) {
    Pacer pacer;
    EXPECT_EQ(pacer.NextRound(beat + start), beat + start);
    EXPECT_EQ(pacer.NextRound(beat + start + microseconds(500)), beat + Pacer::kPeriod);
    EXPECT_EQ(pacer.NextRound(beat + seconds(1)), beat + seconds(1));
  }
}

TEST(Pacer, LeavesNoMoreThanASecondsWorkUnread) {
  Pacer pacer;
  pacer.NoteTurns(1000);
  pacer.Review(Time() + milliseconds(200), 2000);
  EXPECT_EQ(pacer.most_waiting(), Pacer::kUsualMostWaiting);
  pacer.NoteTurns(1000);
  pacer.Review(Time() + milliseconds(400), 20'000);
  EXPECT_NEAR(pacer.most_waiting(), 15'000, 1);
}

TEST(RateLimit, AllowsASecondsWorthAtOnceAndThenItsRate) {
  RateLimit limit(10);
  const Time now = Time{} + seconds(100);
  for (int i = 0; i <= 10; ++i) EXPECT_EQ(limit.Take(now), now);
  EXPECT_EQ(limit.Take(now), now + milliseconds(100));
  EXPECT_EQ(limit.Take(now), now + milliseconds(200));
}

TEST(Inbox, KeepsEachCamerasNewestFrameAndEveryCommandInOrder) {
  Inbox<char> inbox;
  EXPECT_FALSE(inbox.Push('a', 0));
  EXPECT_FALSE(inbox.Push('b', 1));
  EXPECT_FALSE(inbox.Push('!', std::nullopt));
  EXPECT_FALSE(inbox.Push('?', std::nullopt));
  EXPECT_TRUE(inbox.Push('c', 0));
  std::string order;
  while (!inbox.empty()) order += inbox.Pop();
  EXPECT_EQ(order, "b!?c");
}

TEST(ByteBudget, BoundsTheTotalAndKeepsRoomForUsualFrames) {
  constexpr size_t kUsual = ByteBudget::kUsualBytes;
  ByteBudget budget(8 * kUsual);
  ByteBudget::Share large = budget.Take(6 * kUsual).value();
  EXPECT_FALSE(budget.Take(kUsual + 1).ok());
  const ByteBudget::Share usual[] = {budget.Take(kUsual).value(), budget.Take(kUsual).value()};
  EXPECT_FALSE(budget.Take(1).ok());
  large.reset();
  EXPECT_TRUE(budget.Take(4 * kUsual).ok());
}

TEST(Recorder, KeepsAboutAMinuteFromACheckpointAndNoMoreThanItsBytes) {
  for (const size_t frame_bytes : {size_t{10}, size_t{4} << 20}) {
    Recorder recorder;
    for (int second = 0; second < 200; ++second) {
      const Time now = Time{} + seconds(second);
      if (recorder.WantsCheckpoint(now)) recorder.Checkpoint(std::to_string(second), now);
      recorder.Append(std::string(frame_bytes, 'x'));
    }
    const RecordedBytes contents = recorder.Contents();
    const int frames = contents.size() - 1;
    EXPECT_EQ(*contents.front(), std::to_string(200 - frames));
    EXPECT_LE(frames, std::min<size_t>(80, Recorder::kMaxBytes / frame_bytes));
    EXPECT_GE(frames, std::min<size_t>(60, Recorder::kMaxBytes / frame_bytes));
  }
}

}  // namespace
}  // namespace bearings::server
