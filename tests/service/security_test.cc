#include "bearings/v1/fleet.pb.h"
#include "bearings/v1/models.pb.h"
#include "core/formats/files.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

namespace fs = std::filesystem;

class Security : public ::testing::Test {
 protected:
  Security() {
    Credentials({"--robot", "by-token,by-certificate", "--viewer", "viewer", "--admin", "admin"});
    fs::remove(Of("by-token") / "client.pem");
    fs::remove(Of("by-token") / "client.key");
    fs::remove(Of("by-certificate") / "token");
    server_.emplace(Words{"--credentials", site_.path() / "server"});
  }

  void Credentials(const Words& flags) {
    EXPECT_EQ(RunToEnd(kServer + Words{"credentials", site_.path()} + flags).err, "");
  }
  fs::path Of(const std::string& name) const { return site_.path() / "clients" / name; }
  client::Link As(const std::string& name) const { return server_->Connect(Of(name)); }

  ScratchFolder site_;
  std::optional<Server> server_;
};

TEST_F(Security, EachRoleMayDoItsOwnPartAndNoMore) {
  for (const std::string name : {"by-token", "by-certificate", "viewer", "admin"}) {
    SCOPED_TRACE(name);
    const auto expect = [&](const absl::Status& status, bool allowed) {
      EXPECT_TRUE(allowed ? status.ok() : absl::IsPermissionDenied(status)) << status;
    };
    const bool admin = name == "admin", viewer = name == "viewer";
    v1::ListModelsResponse models;
    v1::ListSessionsResponse sessions;
    v1::ModelInfo info;
    expect(As(name).ListModels(&models), true);
    expect(PlainRobot(As(name)).status, !viewer);
    expect(As(name).ListSessions(&sessions), viewer || admin);
    expect(As(name).PushModel("new", false, Site::Get().Contents("first.model"), &info), admin);
    expect(As(name).PullModel("site", "").status(), admin);
    expect(As(name).ActivateModel("site", Site::Get().first->version()), admin);
    expect(As(name).RemoveModel("new", false), admin);
  }
  EXPECT_EQ(server_->Get("/metrics", Of("viewer")).status, 200);
  EXPECT_EQ(server_->Get("/metrics", Of("by-token")).status, 403);
  EXPECT_EQ(server_->Get("/metrics", Of("by-certificate")).status, 401);
  EXPECT_EQ(server_->Get("/readyz", Of("by-certificate")).status, 200);
}

TEST_F(Security, NobodyGetsInWithoutCredentials) {
  const ScratchFolder stranger;
  fs::copy(Of("admin") / "ca.pem", stranger.path());
  v1::LocateResponse response;
  EXPECT_TRUE(absl::IsUnauthenticated(PlainRobot(server_->Connect(stranger.path())).status));
  EXPECT_TRUE(absl::IsUnauthenticated(server_->Connect(stranger.path()).Locate({}, &response)));
  stranger.Write("token", "wrong");
  EXPECT_TRUE(absl::IsUnauthenticated(PlainRobot(server_->Connect(stranger.path())).status));
  EXPECT_TRUE(absl::IsUnavailable(PlainRobot(server_->Connect()).status));
}

TEST_F(Security, ARobotWithCredentialsIsToldOfAServerWithout) {
  const Server plain;
  EXPECT_THAT(PlainRobot(plain.Connect(Of("admin"))).status.ToString(), HasSubstr("does not speak TLS"));
}

TEST_F(Security, ASessionBelongsToTheIdentityThatOpenedIt) {
  PlainRobot owner(As("by-token"));
  owner.Localize();
  EXPECT_FALSE(PlainRobot(As("admin"), Resuming(owner.opened)).opened.resumed());
  EXPECT_EQ(owner.Step().state(), v1::STATE_LOCALIZED);
}

TEST_F(Security, OneRobotIsRevokedAndAnotherAddedWithoutARestart) {
  PlainRobot revoked(As("by-certificate")), other(As("by-token"));
  Credentials({"--revoke", "by-certificate", "--robot", "new"});
  v1::LocalizeResponse response;
  EXPECT_THAT(revoked.stream.Read(&response), IsRefusedWith("revoked"));
  EXPECT_TRUE(absl::IsUnauthenticated(PlainRobot(As("by-certificate")).status));
  other.Localize();
  PlainRobot(As("new")).Localize();

  const std::string token = ReadFile(Of("new") / "token", 100).value().substr(0, 32);
  EXPECT_THAT(server_->process.err(), Not(HasSubstr(token)));
  EXPECT_THAT(ReadFile(site_.path() / "server/access.json", 1 << 20).value(), Not(HasSubstr(token)));
  EXPECT_EQ(fs::status(Of("new") / "token").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Security, NewCertificatesAreServedWithoutARestart) {
  const ScratchFolder renewed;
  ASSERT_EQ(RunToEnd(kServer + Words{"credentials", renewed.path(), "--admin", "next"}).exit_code, 0);
  const fs::path next = renewed.path() / "clients/next";
  EXPECT_FALSE(PlainRobot(server_->Connect(next)).status.ok());
  fs::copy(renewed.path() / "server", site_.path() / "server",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  EXPECT_TRUE(Eventually([&] { return PlainRobot(server_->Connect(next)).status.ok(); }));
  EXPECT_EQ(server_->Get("/metrics", next).status, 200);
}

TEST(SafeDefaults, TheServerRefusesAnOpenPortAndAPasswordOnItsCommandLine) {
  // The models folder is missing, so even a server that had lost these checks would never listen.
  const ScratchFolder folder;
  const Words serve = kServer + Words{"serve", "--models", folder.path() / "missing"};
  for (const char* flag : {"--listen", "--http"}) {
    EXPECT_THAT(RunToEnd(serve + Words{flag, "0.0.0.0:0"}).err, HasSubstr("without TLS and authentication"));
    EXPECT_THAT(RunToEnd(serve + Words{flag, "0.0.0.0:0", "--insecure"}).err, HasSubstr("models folder"));
  }
  const std::string error = RunToEnd(serve + Words{"--redis", "redis://:secret@" + Loopback(FreePort())}).err;
  EXPECT_THAT(error, ::testing::AllOf(HasSubstr("--redis-password-file"), Not(HasSubstr("secret"))));
}

}  // namespace
}  // namespace bearings::testing
