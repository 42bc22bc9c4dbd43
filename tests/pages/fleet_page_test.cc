#include <httplib.h>

#include <csignal>

#include "tests/pages/browser.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

v1::OpenSession OpeningAs(const std::string& robot, const std::string& model = "site") {
  v1::OpenSession open = Opening();
  open.set_robot_id(robot);
  open.mutable_model()->set_name(model);
  return open;
}

TEST(FleetPage, ShowsRobotsTheirBeliefAndAdviceAndSaysWhenItIsOutOfDate) {
  const ModelsFolder models;
  fs::copy(Site::Get() / "moved.model", models.path() / (kMarkup + std::string(".model")));
  Server server({}, &models);
  const std::string name = std::string("</script>") + kMarkup;
  PlainRobot found(server.Connect(), OpeningAs(name, kMarkup)),
      lost(server.Connect(), OpeningAs("lost", kMarkup));
  found.Step();
  while (found.Step().state() != v1::STATE_LOCALIZED) ASSERT_LT(found.step, 60);
  GreyImage upside_down = Site::Get().Render(0, {160, 120});
  std::ranges::reverse(upside_down.pixels);
  ASSERT_NE(lost.Show(EncodeJpeg(upside_down, 90)).state(), v1::STATE_LOCALIZED);
  const json turn =
      json::parse(server.Get("/fleet/state?session=" + lost.opened.session_id()).body)["chosen"]["turn"];
  ASSERT_TRUE(turn.is_number());

  Browser browser;
  browser.Open(server.http);
  ASSERT_TRUE(browser.EventuallyShows("#totals", "1 localized"));
  EXPECT_EQ(browser.Text("#site :checked"), kMarkup);
  EXPECT_EQ(browser.Text("#robots tr:nth-child(2) td"), name);
  EXPECT_GT(browser.CountPixels("#plan canvas", 0x1f, 0x6f, 0xb2), 20);
  EXPECT_EQ(browser.CountPixels("#plan canvas", 142, 68, 173), 0);

  browser.Click("#robots tr:nth-child(2) button");
  ASSERT_TRUE(browser.EventuallyShows("#chosen h2", name));
  EXPECT_GT(browser.CountPixels("#plan canvas", 142, 68, 173), 500);
  browser.Click("#robots button");
  EXPECT_TRUE(
      browser.EventuallyShows("#chosen", absl::StrFormat("Advised to turn %.0f°", std::abs(Degrees(turn)))));

  browser.Click("#site option:last-child");
  EXPECT_TRUE(browser.EventuallyShows("#totals", "0 localized"));
  EXPECT_EQ(browser.Evaluate("document.querySelectorAll('#pwned').length"), 0);
  EXPECT_EQ(browser.Complaints(), "");
  server.Stop(SIGKILL);
  EXPECT_TRUE(browser.EventuallyShows("#status", "Out of date"));
}

TEST(FleetPage, MarksWhereFramesContradictTheMap) {
  const Server server;
  const auto drive = [&](bool changed) {
    PlainRobot robot(server.Connect());
    robot.Localize();
    while (robot.step < 1200) {
      GreyImage image = Decode({Site::Get().Jpeg(robot.step + 1)}).value().grey;
      const bool spoilt = changed && Site::Get().Shot(robot.step + 1).map_from_robot.y > 3;
      for (int y = 0; spoilt && y < image.size.height; ++y) std::reverse(image.Row(y), image.Row(y) + 60);
      robot.Show(EncodeJpeg(image, 90));
    }
    return json::parse(server.Get("/fleet/state").body)["regions"];
  };
  const json sound = drive(false);
  EXPECT_GT(sound["visited"], 2);
  EXPECT_EQ(sound["poorCount"], 0);
  const json poor = drive(true)["poor"];
  ASSERT_FALSE(poor.empty());
  for (const json& region : poor) EXPECT_EQ(region["y"], 4);

  Browser browser;
  browser.Open(server.http);
  ASSERT_TRUE(browser.EventuallyShows("#regions", "visits"));
  EXPECT_GT(browser.CountPixels("#plan canvas", 194, 55, 46), 1000);
}

TEST(FleetPage, DrawsAnOccupancyMapThatIsBesideTheModelAndLogsABrokenOne) {
  const Server server;
  const auto floor = [&] {
    return json::parse(server.Get("/fleet/plan?model=site&map=" + Site::Get().first->map().info().id).body)
        .at("occupancy");
  };
  server.own_models.Write("site.yaml", "image: site.pgm\nresolution: 0.5\norigin: [0, 0, 0]\n");
  EXPECT_TRUE(floor().is_null());
  EXPECT_TRUE(server.EventuallyLogs("occupancy map refused"));
  server.own_models.Write("site.pgm", "P5 20 16 255\n" + std::string(320, 0));
  EXPECT_EQ(floor().at("width"), 10);
}

TEST(FleetPage, WithCredentialsItIsForViewersWhoseTokenStaysOutOfTheLog) {
  const ScratchFolder site;
  ASSERT_EQ(
      RunToEnd(kServer + Words{"credentials", site.path(), "--robot", "cart", "--viewer", "viewer"}).err, "");
  const fs::path cart = site.path() / "clients/cart", viewer = site.path() / "clients/viewer";
  const Server server({"--credentials", site.path() / "server"});
  const PlainRobot robot(server.Connect(cart), OpeningAs("cart-1"));
  const ScratchFolder stranger;
  fs::copy(viewer / "ca.pem", stranger.path());
  for (const char* path : {"/", "/fleet/state", "/fleet/plan"}) {
    EXPECT_EQ(server.Get(path, stranger.path()).status, 401) << path;
    EXPECT_EQ(server.Get(path, cart).status, 403) << path;
  }
  EXPECT_THAT(server.Get("/fleet/state", viewer).body, Not(HasSubstr(robot.opened.resume_token())));

  std::string token;
  std::ifstream(viewer / "token") >> token;
  Browser browser;
  // A headless browser has no dialog. This answers the same challenge, and is not sent as part of the
  // address.
  browser.Open(std::string(server.http).insert(std::strlen("https://"), "anyone:" + token + "@"));
  EXPECT_TRUE(browser.EventuallyShows("#robots", "cart-1"));
  EXPECT_THAT(server.process.err(), Not(HasSubstr(token)));
  ASSERT_EQ(RunToEnd(kServer + Words{"credentials", site.path(), "--revoke", "viewer"}).err, "");
  EXPECT_TRUE(browser.EventuallyShows("#status", "Out of date"));
}

TEST(FleetPage, WithoutCredentialsNoOtherSiteCanReadOrFrameIt) {
  const Server server;
  httplib::Client client(server.http);
  EXPECT_EQ(client.Get("/fleet/state", {{"Host", "rebound.example:80"}})->status, 403);
  EXPECT_EQ(client.Get("/fleet/state", {{"Host", "localhost:8080"}})->status, 200);
  EXPECT_EQ(client.Get("/fleet/state", {{"Host", "[::1]"}})->status, 200);
  EXPECT_EQ(client.Get("/")->get_header_value("Content-Security-Policy"), "frame-ancestors 'none'");
  EXPECT_FALSE(client.Get("/fleet/state", {{"Accept-Encoding", "br, gzip"}})->has_header("Content-Encoding"));
  EXPECT_EQ(client.Post("/fleet/state")->status, 404);
  EXPECT_EQ(server.Get("/fleet/plan?model=absent").status, 404);
  EXPECT_TRUE(json::parse(server.Get("/fleet/state?session=absent").body).at("chosen").is_null());
}

}  // namespace
}  // namespace bearings::testing
