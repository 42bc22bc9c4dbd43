#include <absl/strings/str_split.h>

#include "core/formats/files.h"
#include "core/formats/manifest.h"
#include "tests/pages/browser.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::StartsWith;

const std::string kName = kMarkup;

/// Two aisles that are exactly alike, so that there are look-alikes and missed frames to show. Every name
/// that a user can choose has markup in it.
class Reports : public ::testing::Test {
 protected:
  struct Files {
    Files() {
      Record("route", survey, {"--spacing", "0.3"});
      Record("drive", drive, {"--frames", "80", "--step-s", "0.5", "--seed", "1"});
      folder.Write("floor.pgm", "P5 200 80 255\n" + std::string(200 * 70, '\xfe') + std::string(200 * 10, 0));
      folder.Write("floor.yaml", "image: floor.pgm\nresolution: 0.1\norigin: [0, 0, 0]\n");
      training = RunToEnd(kServer + Words{"train", survey, "--out", model, "--html", At("trained.html")});
    }

    /// The images go in a folder that is named after the manifest.
    void Record(const std::string& kind, const fs::path& csv, const Words& flags) const {
      const Words site = {"--layout", "warehouse", "--aisles", "2", "--aisle-length", "5", "--identical"};
      const Finished done = RunToEnd(Words{BEARINGS_BIN "/bearings-sim", kind, csv} + site + flags);
      if (done.exit_code != 0) throw std::runtime_error(done.err);
      std::string named;
      int row = 0;
      const std::string text = ReadFile(csv, 1 << 20).value();
      for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
        absl::StrAppendFormat(&named, "%s,%s\n", line,
                              row == 0 ? "place" : "</script>" + kName + std::to_string(row));
        ++row;
      }
      folder.Write(csv.filename(), named);
    }

    std::string At(const std::string& name) const { return folder.path() / name; }

    ScratchFolder folder;
    std::string survey = At(kName + "survey.csv"), drive = At(kName + "drive.csv"),
                model = At(kName + ".model");
    Finished training;
  };

  static const Files& files() {
    static const Files files;
    return files;
  }

  static void ExpectWellBehaved(Browser& browser) {
    EXPECT_EQ(browser.Evaluate("document.querySelectorAll('#pwned').length"), 0);
    EXPECT_EQ(browser.Evaluate("performance.getEntriesByType('resource').length"), 0);
    EXPECT_EQ(browser.Evaluate("[...document.images].every((image) => image.naturalWidth > 0)"), true);
    EXPECT_EQ(browser.Evaluate("/NaN|undefined|null/.test(document.querySelector('main').textContent)"),
              false);
    EXPECT_EQ(browser.Evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    EXPECT_EQ(browser.Complaints(), "");
  }
};

TEST_F(Reports, TrainingEndsWithTheVerdictThatInspectGives) {
  const Words lines = absl::StrSplit(files().training.out, '\n', absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 4) << files().training.err;
  EXPECT_THAT(lines[1], StartsWith("Verdict: "));
  const Finished inspected =
      RunToEnd(kServer + Words{"inspect", files().model, "--html", files().At("again.html")});
  EXPECT_THAT(inspected.out, HasSubstr(lines[1] + "\n" + lines[2] + "\n" + lines[3] + "\n"));
  EXPECT_THAT(inspected.out, HasSubstr("fast, with geometry"));
  EXPECT_TRUE(ReadFile(files().At("again.html"), 1 << 22).value() ==
              ReadFile(files().At("trained.html"), 1 << 22).value());
}

TEST_F(Reports, MistakesAreRefusedBeforeAnyWork) {
  const auto run = [](const Words& words) { return RunToEnd(kServer + words); };
  EXPECT_THAT(run({"inspect", files().model, "--html", files().model}).err, HasSubstr("ending in .html"));
  EXPECT_EQ(run({"inspect", files().survey}).exit_code, 1);
  EXPECT_EQ(run({"inspect", files().model, "--occupancy", files().At("floor.yaml")}).exit_code, 2);
  const Finished no_floor = run({"train", files().survey, "--out", files().At("x.model"), "--html",
                                 files().At("x.html"), "--occupancy", files().At("absent.yaml")});
  EXPECT_THAT(no_floor.err, HasSubstr("absent.yaml"));
  EXPECT_FALSE(fs::exists(files().At("x.model")));
  EXPECT_THAT(run({"evaluate", files().drive}).err, HasSubstr("give a --model or a --method"));
  EXPECT_EQ(run({"evaluate", files().drive, "--model", files().model, "--mode", "fly"}).exit_code, 2);
}

TEST_F(Reports, TheMapsPageShowsPlacesLookAlikesAndUnsurveyedFloor) {
  ASSERT_EQ(RunToEnd(kServer + Words{"inspect", files().model, "--html", files().At("map.html"),
                                     "--occupancy", files().At("floor.yaml")})
                .err,
            "");
  Browser browser;
  browser.Open("file://" + files().At("map.html"));
  EXPECT_EQ(browser.Text("#name"), kName);
  EXPECT_THAT(files().training.out, HasSubstr("Verdict: " + browser.Text("#grade") +
                                              ". From one image: " + browser.Text("#figures b") + " right"));
  EXPECT_THAT(browser.Text("#alike"), HasSubstr(kName + "survey/"));
  EXPECT_THAT(browser.Text("#alike"), HasSubstr("place </script>" + kName));
  // The floor is 20 m long and the site 11 m.
  EXPECT_THAT(browser.Text("#gaps"), ::testing::ContainsRegex("[4-7][0-9]% of the free floor"));
  EXPECT_TRUE(Eventually([&] { return browser.CountPixels("#plan canvas", 140, 140, 140) > 10'000; }));
  const int found = browser.CountPixels("#plan canvas", 0x1f, 0x6f, 0xb2);
  browser.Click("option[value=tracked]");
  EXPECT_GT(browser.CountPixels("#plan canvas", 0x1f, 0x6f, 0xb2), found);
  browser.Click("#alike button");
  ExpectWellBehaved(browser);
}

TEST_F(Reports, EvaluateScoresModelsAndMethodsAndItsPageShowsEachRun) {
  const Finished done =
      RunToEnd(kServer + Words{"evaluate", files().drive, "--model", files().model, "--method", "pca",
                               "--survey", files().survey, "--json", "--html", files().At("run.html")});
  ASSERT_EQ(done.exit_code, 0) << done.err;
  const json rows = json::parse(done.out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["count"], 80);
  EXPECT_GT(rows[0]["claimed_pct"], rows[1]["claimed_pct"]);

  Browser browser;
  browser.Open("file://" + files().At("run.html"));
  EXPECT_EQ(browser.Text("#runs td"), files().model);
  EXPECT_NEAR(std::stod(browser.Text("#runs td:nth-child(3)")), rows[0]["right_pct"].get<double>(), 0.06);
  for (const char* drawing : {"#plan canvas", "#errors", "#calibration"}) {
    EXPECT_GT(browser.CountPixels(drawing, 0x1f, 0x6f, 0xb2), 20) << drawing;
  }
  browser.Click("#runs tr:nth-child(2) button");
  EXPECT_EQ(browser.Text("#shown"), "pca");
  EXPECT_THAT(browser.Text("#worst"), HasSubstr(kName + "drive/"));
  ExpectWellBehaved(browser);
}

TEST_F(Reports, ASurveyWithNoMetresIsReportedInFrames) {
  const ScratchFolder folder;
  std::string csv = "image,x,y\n";
  const Manifest drive = ReadManifest(files().drive).value();
  for (const ManifestRow& row : drive.rows)
    absl::StrAppendFormat(&csv, "%s,%d,0\n", row.path.string(), row.line);
  const fs::path survey = folder.Write("route.csv", csv), map = folder.path() / "map.html",
                 run = folder.path() / "run.html";
  const Finished trained = RunToEnd(kServer + Words{"train", survey, "--tolerance", "2.5", "--out",
                                                    folder.path() / "route.model", "--html", map});
  EXPECT_THAT(trained.out, HasSubstr("frames hidden"));
  EXPECT_EQ(RunToEnd(kServer + Words{"evaluate", survey, "--method", "fast", "--tolerance", "2.5", "--folds",
                                     "2", "--html", run})
                .exit_code,
            0);

  Browser browser;
  for (const fs::path& page : {map, run}) {
    browser.Open("file://" + page.string());
    EXPECT_THAT(browser.Text("main"), HasSubstr("within 2.5 frames"));
    ExpectWellBehaved(browser);
  }
}

}  // namespace
}  // namespace bearings::testing
