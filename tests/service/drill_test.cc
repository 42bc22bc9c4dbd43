// The fault drill: 100 robots on two replicas behind HAProxy, through a model swap, a killed replica, a
// Redis restart and a rolling restart. It prints how long robots went without a claim in each.
#include <absl/strings/str_format.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kRobots = 100;
constexpr double kLongestFailoverS = 2;

/// Robots that drive at 10 Hz through the client library, and judge every reply against the truth.
class Fleet {
 public:
  explicit Fleet(const std::string& address) {
    for (int i = 0; i < kRobots; ++i) {
      client::RobotOptions options = LibraryOptions(address);
      options.robot_id = std::to_string(i);
      options.on_reply = [this, i](const client::Reply& reply) { Judge(i, reply); };
      robots_.push_back(client::Robot::Create(options).value());
    }
    driver_ = std::jthread([this](const std::stop_token& stop) {
      for (int tick = 0; !stop.stop_requested(); ++tick) {
        for (int i = 0; i < kRobots; ++i) robots_[i]->Send(CaptureAt(tick + 3 * i));
        std::this_thread::sleep_for(std::chrono::duration<double>(Site::kStepS));
      }
    });
  }

  /// Waits until every robot has had a second's worth of new claims, on this version. Returns the longest
  /// time that one has gone without a claim since the last call.
  double Recover(const char* from_what, const Model& model) {
    std::unique_lock lock(mutex_);
    for (Progress& robot : progress_) robot.claims = 0;
    lock.unlock();
    EXPECT_TRUE(Eventually([&] {
      const std::lock_guard held(mutex_);
      return std::ranges::all_of(progress_, [&](const Progress& robot) {
        return robot.claims >= 10 && robot.version == model.version();
      });
    })) << from_what;
    lock.lock();
    absl::PrintF("%-28s longest time without a claim %.2f s, wrong claims %d\n", from_what, longest_gap_s_,
                 wrong_);
    EXPECT_EQ(wrong_, 0);
    return std::exchange(longest_gap_s_, 0);
  }

 private:
  struct Progress {
    int claims = 0;
    std::string version;
    Clock::time_point last_claim = Clock::now();
  };

  void Judge(int index, const client::Reply& reply) {
    if (reply.answer.state != State::kLocalized) return;
    const std::lock_guard lock(mutex_);
    wrong_ += !IsRight(reply.answer.estimate->map_from_robot, std::lround(reply.time_s / Site::kStepS));
    Progress& robot = progress_[index];
    longest_gap_s_ =
        std::max(longest_gap_s_, std::chrono::duration<double>(Clock::now() - robot.last_claim).count());
    robot = {robot.claims + 1, reply.version};
  }

  std::mutex mutex_;
  std::array<Progress, kRobots> progress_;
  int wrong_ = 0;
  double longest_gap_s_ = 0;
  std::vector<std::unique_ptr<client::Robot>> robots_;
  std::jthread driver_;
};

std::string BalancerConfiguration(int port, int first, int second) {
  return absl::StrFormat(R"(
defaults
  mode tcp
  maxconn 400
  timeout connect 1s
  timeout client 30s
  timeout server 30s
  retries 2
  option redispatch 1
listen bearings
  bind %s
  balance leastconn
  server first %s check inter 200ms fall 1 rise 1
  server second %s check inter 200ms fall 1 rise 1
)",
                         Loopback(port), Loopback(first), Loopback(second));
}

TEST(FaultDrill, NoSessionIsLostAndNoPoseIsWrong) {
  const Site& site = Site::Get();
  const ModelsFolder models;
  Redis redis;
  std::optional<Server> replicas[2];
  for (std::optional<Server>& replica : replicas) replica.emplace(redis.Flags(), &models);
  const int port = FreePort(), ports[] = {replicas[0]->port, replicas[1]->port};
  const ScratchFolder folder;
  const Process balancer(
      {HAPROXY, "-db", "-f", folder.Write("haproxy.cfg", BalancerConfiguration(port, ports[0], ports[1]))});
  ASSERT_TRUE(Eventually([&] { return IsListening(port); })) << balancer.err();

  // A session that had to be opened again is one that was lost.
  double opened = 0;
  const auto stop = [&](int replica, int signal) {
    opened += replicas[replica]->Metric(R"(bearings_events_total{event="session_opened"})");
    EXPECT_EQ(replicas[replica]->Stop(signal), signal == SIGTERM ? 0 : 128 + signal);
  };
  const auto start = [&](int replica) { replicas[replica].emplace(redis.Flags(), &models, ports[replica]); };
  const auto redis_is = [&](double up) {
    return Eventually([&] {
      return std::ranges::all_of(replicas,
                                 [&](auto& replica) { return replica->Metric("bearings_redis_up") == up; });
    });
  };

  Fleet fleet(Loopback(port));
  fleet.Recover("start", *site.first);
  ASSERT_EQ(replicas[0]->Ask({"models", "push", site / "second.model", "--name", "site"}).err, "");
  fleet.Recover("model swap", *site.second);

  EXPECT_GT(replicas[0]->Metric(R"(bearings_sessions{state="localized"})"), 0);
  stop(0, SIGKILL);
  EXPECT_LT(fleet.Recover("kill -9 of a replica", *site.second), kLongestFailoverS);
  start(0);

  redis.Stop();
  ASSERT_TRUE(redis_is(0));
  fleet.Recover("Redis down", *site.second);
  redis.Start();
  ASSERT_TRUE(redis_is(1));

  for (const int replica : {1, 0}) {
    stop(replica, SIGTERM);
    start(replica);
    fleet.Recover("rolling restart", *site.second);
  }
  stop(0, SIGTERM);
  stop(1, SIGTERM);
  EXPECT_EQ(opened, kRobots);
}

}  // namespace
}  // namespace bearings::testing
