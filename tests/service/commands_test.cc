// The two executables, as a user's script sees them.
#include <absl/strings/escaping.h>

#include <nlohmann/json.hpp>

#include "core/formats/files.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << "it exited with " << arg.exit_code << " and said: " << arg.err;
  return arg.exit_code == code && arg.err.find(words) != std::string::npos;
}

double Figure(const Finished& run, const std::string& name) {
  const size_t at = run.out.find(name + " ");
  if (run.exit_code != 0 || at == std::string::npos) throw std::runtime_error(run.out + run.err);
  return std::stod(run.out.substr(at + name.size()));
}

TEST(Commands, ATrainedModelIsServedAndReplaysInEveryMode) {
  const Site& site = Site::Get();
  const ModelsFolder models;
  const Finished trained =
      RunToEnd(kServer + Words{"train", site / "survey.csv", "--out", models.path() / "new.model"});
  ASSERT_EQ(trained.exit_code, 0) << trained.err;
  const Server server({}, &models);
  EXPECT_THAT(server.Ask({"models"}).out, HasSubstr("new   current"));

  const std::filesystem::path out = models.path() / "results.csv";
  const auto replay = [&](const char* frames, const char* mode) {
    return server.Ask({"replay", site / frames, "--model", "new", "--mode", mode, "--out", out});
  };
  for (const char* mode : {"single", "track"}) {
    const Finished run = replay("drive.csv", mode);
    EXPECT_GE(Figure(run, "right"), 80) << mode;
    EXPECT_EQ(Figure(run, "wrong"), 0) << mode;
    const std::string results = ReadFile(out, 1 << 20).value();
    EXPECT_THAT(results, ::testing::StartsWith("image,x,y,yaw,state,confidence"));
    EXPECT_EQ(std::ranges::count(results, '\n'), 151);
  }
  const Finished active = replay("spots.csv", "active");
  EXPECT_THAT(active.out, HasSubstr("4 episodes"));
  EXPECT_EQ(Figure(active, "wrong"), 0);
}

TEST(Commands, ABadSurveyNamesItsCauseAndLeavesNoModel) {
  const ScratchFolder folder;
  folder.Write("broken.jpg", "not a picture");
  const std::pair<const char*, const char*> cases[] = {
      {"image,x,y,yaw\nmissing.jpg,0,0,0\nmissing.jpg,1,0,0\n", "missing.jpg"},
      {"image,x,y,yaw\nbroken.jpg,0,0,0\nbroken.jpg,1,0,0\n", "broken.jpg"},
      {"image,x,y,yaw\na.jpg,0,north,0\n", "survey.csv:2"},
      {"image,x,y,yaw\n", "survey.csv"}};
  for (const auto& [text, cause] : cases) {
    const Words train = {"train", folder.Write("survey.csv", text), "--out", folder.path() / "out/a.model"};
    EXPECT_THAT(RunToEnd(kServer + train), FailsWith(1, cause));
    EXPECT_TRUE(!exists(folder.path() / "out") || is_empty(folder.path() / "out"));
  }
}

TEST(Commands, AModelDoesNotReplaceAFileOfAnotherKind) {
  const ScratchFolder folder;
  const std::string survey = folder.Write("survey.csv", "image,x,y\n");
  EXPECT_THAT(RunToEnd(kServer + Words{"train", survey, "--out", survey}), FailsWith(1, "is left alone"));
}

TEST(Commands, WrongUsageExitsWithTwo) {
  EXPECT_THAT(RunToEnd(kServer + Words{"train", "a.csv"}), FailsWith(2, "--out"));
  EXPECT_THAT(RunToEnd(kServer + Words{"train", "a.csv", "--out", "a", "--panorama", "--hfov-deg", "60"}),
              FailsWith(2, "excludes"));
  EXPECT_THAT(RunToEnd(kServer + Words{"serve", "--models", ".", "--listen", "x"}),
              FailsWith(2, "HOST:PORT"));
  EXPECT_THAT(RunToEnd(kClient + Words{"replay", "a.csv"}), FailsWith(2, "--model"));
  EXPECT_THAT(RunToEnd(kClient + Words{"load", "a.csv", "--model", "m", "--hz", "nan"}),
              FailsWith(2, "--hz"));
}

TEST(Commands, ErrorsNameTheirCause) {
  const Site& site = Site::Get();
  const Server server;
  const ScratchFolder folder;
  const std::string nowhere = Loopback(FreePort());
  for (const Words& command : {Words{"replay", site / "drive.csv"}, Words{"load", site / "drive.csv"},
                               Words{"locate", site / "drive/000000.jpg"}}) {
    EXPECT_THAT(server.Ask(command + Words{"--model", "other"}), FailsWith(1, "no model named \"other\""));
    EXPECT_THAT(RunToEnd(kClient + command + Words{"--model", "site", "--server", nowhere}),
                FailsWith(1, "cannot reach the server at " + nowhere));
  }
  EXPECT_THAT(server.Ask({"locate", folder.Write("bad.jpg", "text"), "--model", "site"}),
              FailsWith(1, "bad.jpg"));
  EXPECT_THAT(server.Ask({"replay", folder.Write("a.csv", "image\ngone.jpg\n"), "--model", "site"}),
              FailsWith(1, "a.csv:2"));
  EXPECT_THAT(RunToEnd(kServer + Words{"serve", "--models", folder.path(), "--listen", server.address}),
              FailsWith(1, "in use"));

  folder.Write("good.jpg", site.Jpeg(0));
  const Finished mixed =
      server.Ask({"replay", folder.Write("b.csv", "image\nbad.jpg\ngood.jpg\n"), "--model", "site"});
  EXPECT_THAT(mixed, FailsWith(0, "bad.jpg"));
  EXPECT_THAT(mixed.out, HasSubstr("2 frames"));
}

TEST(Commands, LocateShowsAPosteriorThatAddsUpToOne) {
  const Server server;
  const Words locate = {"locate", Site::Get() / "drive/000000.jpg", "--model", "site"};
  EXPECT_THAT(server.Ask(locate).out, HasSubstr("█"));
  const nlohmann::json posterior =
      nlohmann::json::parse(server.Ask(locate + Words{"--json"}).out)["posterior"];
  double total = posterior["other_places"].get<double>() + posterior["nowhere"].get<double>();
  for (const nlohmann::json& place : posterior["places"]) total += place["probability"].get<double>();
  EXPECT_NEAR(total, 1, 1e-4);
}

TEST(Commands, SettingsComeFromAFileOrTheEnvironment) {
  const ModelsFolder models;
  const std::string file =
      models.Write("serve.toml", "[serve]\nmodels = \"" + models.path().string() + "\"\n");
  const int port = FreePort();
  const Process server(kServer + Words{"serve", "--config", file}, {"BEARINGS_LISTEN=" + Loopback(port)});
  ASSERT_TRUE(Eventually([&] { return IsListening(port); })) << server.err();
  EXPECT_THAT(RunToEnd(kClient + Words{"models"}, {"BEARINGS_SERVER=" + Loopback(port)}).out,
              HasSubstr("site"));
  EXPECT_THAT(
      RunToEnd(kServer + Words{"serve", "--config", models.Write("typo.toml", "[serve]\nmodles = 1\n")}),
      FailsWith(2, "typo.toml: serve.modles is not a setting"));
}

TEST(Protos, APythonClientMadeFromThemAloneGetsAPosterior) {
  const Server server;
  const ScratchFolder generated;
  Words protoc = {PROTOC,
                  std::string("-I") + BEARINGS_SOURCE + "/proto",
                  std::string("--plugin=protoc-gen-grpc=") + GRPC_PYTHON_PLUGIN,
                  "--python_out",
                  generated.path(),
                  "--grpc_out",
                  generated.path()};
  for (const auto& proto : std::filesystem::directory_iterator(BEARINGS_SOURCE "/proto/bearings/v1")) {
    protoc.push_back(proto.path());
  }
  ASSERT_EQ(RunToEnd(protoc).err, "");
  const Finished run = RunToEnd({"/usr/bin/python3", BEARINGS_SOURCE "/tests/service/python_client.py",
                                 server.address, Site::Get() / "drive/000000.jpg"},
                                {"PYTHONPATH=" + generated.path().string()});
  EXPECT_EQ(run.exit_code, 0) << run.err;
}

#ifdef GRPCURL
TEST(Protos, GrpcurlGetsAPosteriorAndTheHealthByReflection) {
  const Server server;
  const auto call = [&](const std::string& json, const char* method) {
    return RunToEnd({GRPCURL, "-plaintext", "-d", json, server.address, method}).out;
  };
  EXPECT_THAT(call(R"({"model": {"name": "site"}, "setup": {"cameras": [{"as_in_survey": {}}]},
                       "image": {"data": ")" +
                       absl::Base64Escape(Site::Get().Jpeg(0)) + R"("}})",
                   "bearings.v1.LocalizationService/Locate"),
              HasSubstr("probability"));
  EXPECT_THAT(call("{}", "grpc.health.v1.Health/Check"), HasSubstr("\"SERVING\""));
}
#endif

}  // namespace
}  // namespace bearings::testing
