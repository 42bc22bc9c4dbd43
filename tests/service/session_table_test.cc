#include "server/sessions/session_table.h"

#include <thread>

#include "core/map/model.h"
#include "server/models/model_folder.h"
#include "server/telemetry/metrics.h"
#include "tests/service/support/site.h"
#include "tests/support/refusal.h"

namespace bearings::server {
namespace {

using testing::Check;
using testing::Site;

/// Takes whatever it is given and has only what a test puts there, so that saving runs with no Redis.
struct SinkStore final : SessionStore {
  absl::StatusOr<std::vector<bool>> Save(std::span<const StoredSession> sessions,
                                         double /*seconds*/) override {
    for (const StoredSession& session : sessions) largest = std::max(largest, session.state.size());
    return std::vector<bool>(sessions.size(), true);
  }
  absl::StatusOr<std::optional<StoredSession>> Peek(const std::string& /*key*/) override { return held; }
  absl::StatusOr<std::optional<StoredSession>> Claim(const std::string& /*key*/) override {
    if (held) ++held->epoch;
    return held;
  }
  std::optional<StoredSession> held;
  size_t largest = 0;
};

class Sessions : public ::testing::Test {
 protected:
  Sessions() { Check(folder_.Push("site", Site::Get().Contents("first.model"), false).status()); }

  absl::StatusOr<OpenedSession> Open(const std::string& identity, const std::string& token = "") {
    return table_.Open(
        {.identity = identity, .resume_token = token, .model = {"site"}, .setup = {.as_in_survey = {true}}},
        Clock::now());
  }

  Limits limits_{.sessions = 5, .sessions_per_identity = 2};
  Metrics metrics_;
  ScratchFolder files_;
  ModelRegistry models_;
  ModelFolder folder_{files_.path(), limits_.model_bytes, models_};
  SinkStore store_;
  SessionTable table_{models_, limits_, metrics_, &store_};
};

TEST_F(Sessions, AreLimitedForEachIdentityAndInAllAndOnlyTheirOwnMakeRoom) {
  const OpenedSession oldest = Open("a").value();
  for (const char* identity : {"a", "b", "b", "c"}) Check(Open(identity).status());
  EXPECT_THAT(Open("a"), IsRefusedWith("--max-sessions-per-identity"));
  EXPECT_THAT(Open("d"), IsRefusedWith("--max-sessions)"));
  oldest.session->Disconnect(Clock::now());
  EXPECT_FALSE(Open("d").ok());
  EXPECT_TRUE(Open("a").ok());
  EXPECT_EQ(table_.All().size(), 5);
}

TEST_F(Sessions, AreClaimedFromAnotherReplicaOnlyByAResumeThatSucceeds) {
  const std::shared_ptr<Session> live = Open("a").value().session;
  const StoredSession& stored = store_.held.emplace(live->owner().Key(), 0, live->Save().Serialize());
  const Limits one{.sessions = 1};
  SessionTable other(models_, one, metrics_, &store_);
  const auto open = [&](const char* identity, const std::string& token, const char* model, bool has_camera) {
    return other.Open({.identity = identity,
                       .resume_token = token,
                       .model = {model},
                       .setup = {.as_in_survey = {has_camera}}},
                      Clock::now());
  };
  const std::string& token = live->owner().token;
  EXPECT_THAT(open("a", token, "elsewhere", true), IsRefusedWith("elsewhere"));
  EXPECT_THAT(open("a", token, "site", false), IsRefusedWith("as_in_survey"));
  const OpenedSession filler = open("b", "", "site", true).value();
  EXPECT_THAT(open("a", token, "site", true), IsRefusedWith("--max-sessions)"));
  EXPECT_EQ(stored.epoch, 0);

  other.End(filler.session);
  const OpenedSession resumed = open("a", token, "site", true).value();
  EXPECT_TRUE(resumed.resumed);
  EXPECT_EQ(stored.epoch, 1);
  EXPECT_EQ(resumed.session->owner().epoch, 1);
}

TEST_F(Sessions, OnlyThoseWithoutAStreamExpire) {
  const OpenedSession connected = Open("a").value(), gone = Open("a").value();
  const Time now = Clock::now();
  gone.session->Disconnect(now);
  table_.Expire(now + ToDuration(limits_.idle_s - 1));
  EXPECT_EQ(table_.All().size(), 2);
  table_.Expire(now + ToDuration(limits_.idle_s + 1));
  EXPECT_EQ(table_.All(), std::vector{connected.session});
}

TEST_F(Sessions, WhatARefusedPoseMadeThemForgetIsSaved) {
  const std::shared_ptr<Session> session = Open("a").value().session;
  for (int step = 0; step < 10; ++step) session->Process(Site::Get().FrameAt(step), 0, limits_, Clock::now());
  ASSERT_TRUE(session->tracking() && session->TakeChanged());
  const auto set_pose = [](Localizer& localizer) { return localizer.SetPose({.map_from_robot = {NAN}}); };
  EXPECT_FALSE(session->Command("set_pose", set_pose).ok());
  EXPECT_FALSE(session->tracking());
  EXPECT_TRUE(session->TakeChanged());
}

// The test that ThreadSanitizer is for: every thread that the server has, at once.
TEST_F(Sessions, TrackThroughResumesWhileModelsChangeAndOthersSaveAndList) {
  const Site& site = Site::Get();
  std::atomic<int> pushes = 0;
  const auto drive = [&](const std::string& identity) {
    std::shared_ptr<Session> session = Open(identity).value().session;
    int claims = 0, step = 0;
    for (; step < 100 || pushes < 4; ++step) {
      if (step % 25 == 24) session = Open(identity, session->owner().token).value().session;
      session->FollowModel(models_);
      const Answer answer = session->Process(site.FrameAt(step), 0, limits_, Clock::now()).first;
      if (answer.state != State::kLocalized) continue;
      ++claims;
      EXPECT_LT(Distance(answer.estimate->map_from_robot, site.Shot(step).map_from_robot), 0.5);
    }
    EXPECT_GT(claims, 0.8 * step);
  };
  {
    const auto repeat = [](const std::function<void()>& chore) {
      return std::jthread([chore](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) chore();
      });
    };
    const std::jthread chores[] = {
        repeat([&] {
          Check(folder_.Push("site", site.Contents(++pushes % 2 ? "second.model" : "first.model"), false)
                    .status());
        }),
        repeat([&] { Check(folder_.Scan()); }),
        repeat([&] { table_.Sync(Clock::now()), table_.Expire(Clock::now()); }),
        repeat([&] { table_.Snapshots(Clock::now()), metrics_.Text({}); })};
    const std::jthread robots[] = {std::jthread(drive, "a"), std::jthread(drive, "b"),
                                   std::jthread(drive, "c")};
  }
  table_.Sync(Clock::now());
  EXPECT_EQ(table_.All().size(), 3);
  EXPECT_GT(store_.largest, 0);
  EXPECT_LT(store_.largest, 16'000);
}

}  // namespace
}  // namespace bearings::server
