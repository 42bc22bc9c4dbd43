#include <gmock/gmock.h>

#include <csignal>

#include "tests/service/support/servers.h"

namespace bearings::testing {
namespace {

using ::testing::HasSubstr;

Finished Health(const Server& server) {
  return RunToEnd(kServer + Words{"health"},
                  {"BEARINGS_HTTP=" + server.http.substr(server.http.find("//") + 2)});
}

TEST(Health, PassesUntilTheServerDrains) {
  Server server({"--drain-notice-seconds", "3600"});
  EXPECT_EQ(Health(server).exit_code, 0);

  server.process.Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return Health(server).exit_code == 1; }));
  EXPECT_THAT(Health(server).err, HasSubstr("HTTP status 503"));

  server.Stop(SIGKILL);
  EXPECT_THAT(Health(server).err, HasSubstr("no answer from 127.0.0.1:"));
}

TEST(Health, NeedsNoCredentialsToAskASecureServer) {
  const ScratchFolder site;
  ASSERT_EQ(RunToEnd(kServer + Words{"credentials", site.path()}).exit_code, 0);
  const Server server({"--credentials", site.path() / "server"});
  EXPECT_EQ(Health(server).exit_code, 0);
}

}  // namespace
}  // namespace bearings::testing
