// The load tester, and the server under it.
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/cli/load/histogram.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

TEST(Histogram, GivesTheNearestRankToWithinHalfAPercentAndNeverLess) {
  cli::Histogram histogram;
  EXPECT_EQ(histogram.Percentile(99), 0);
  for (int i = 1; i <= 1000; ++i) histogram.Add(0.1 * i);
  for (const double percent : {0.1, 50.0, 90.0, 99.0}) {
    EXPECT_THAT(histogram.Percentile(percent) / percent,
                ::testing::AllOf(::testing::Ge(1), ::testing::Le(1.005)));
  }
  EXPECT_DOUBLE_EQ(histogram.Percentile(100), 100);
}

TEST(Load, APausedServerShowsAsLatencyAndNotAsFewerFrames) {
  const Server server;
  Process load(kClient + Words{"load", Site::Get() / "drive.csv", "--server", server.address, "--model",
                               "site", "--robots", "4", "--hz", "10", "--seconds", "5", "--ramp-seconds", "0",
                               "--json", "--max-p99-ms", "500"});
  ASSERT_TRUE(server.EventuallyLogs("load-3"));
  server.process.Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  server.process.Signal(SIGCONT);
  EXPECT_EQ(load.Wait(), 1);
  EXPECT_THAT(load.err(), HasSubstr("missed --max-p99-ms"));
  const nlohmann::json report = nlohmann::json::parse(load.out());
  EXPECT_EQ(report["offered"], 200);
  EXPECT_EQ(report["answered"].get<int>() + report["dropped"].get<int>() + report["errors"].get<int>(), 200);
  EXPECT_GT(report["dropped"], 0);
  EXPECT_GT(report["p99_ms"], 1000);
}

TEST(Load, TheSearchForCapacityFindsALimitThatIsKnown) {
  const Server server({"--max-sessions", "3"});
  const Finished run = server.Ask({"load", Site::Get() / "drive.csv", "--model", "site", "--robots", "2",
                                   "--hz", "4", "--seconds", "1", "--ramp-seconds", "0", "--find-capacity",
                                   "--max-p99-ms", "1e6", "--min-answered-pct", "85", "--json"});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(nlohmann::json::parse(run.out)["capacity"], 3) << run.err;
}

TEST(Load, AFleetLargeEnoughToBeGatheredGetsRightAnswersFromEveryThreadAndServer) {
  const Server first({"--threads", "1"}), second({"--threads", "2"});
  const Finished run = RunToEnd(
      kClient + Words{"load", Site::Get() / "drive.csv", "--server", first.address + "," + second.address,
                      "--model", "site", "--robots", "120", "--hz", "40", "--seconds", "1.5",
                      "--reconnect-seconds", "0.7", "--max-wrong-pct", "0", "--json"});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  const nlohmann::json report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["errors"], 0);
  EXPECT_EQ(report["answered"].get<int>() + report["dropped"].get<int>(), report["offered"]);
  const std::string waits = R"(bearings_stage_seconds_count{stage="wait"})";
  EXPECT_GT(std::min(first.Metric(waits), second.Metric(waits)), 0);
  EXPECT_EQ(first.Metric(waits) + second.Metric(waits), report["answered"]);
}

}  // namespace
}  // namespace bearings::testing
