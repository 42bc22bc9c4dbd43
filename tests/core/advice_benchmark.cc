// advice_benchmark MODEL EPISODES.csv: frames to a claim with advised turns, with the eigenspace paper's
// fixed step (the next heading of the episode) and with random turns. Each episode is started from each of
// its rows. The camera is taken to be the survey's.

#include <cstdio>
#include <functional>
#include <map>
#include <random>

#include "core/formats/files.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

using Rows = std::vector<const ManifestRow*>;

/// Picks the next of the rows that are left, which run counter-clockwise from the first.
using Policy = std::function<size_t(const Answer&, const Rows&)>;

void Measure(const char* name, const std::shared_ptr<const Model>& model,
             const std::map<std::string, Rows>& episodes, const Policy& next) {
  int runs = 0, frames = 0, claimed = 0, wrong = 0;
  for (const auto& [episode, rows] : episodes) {
    for (size_t start = 0; start < rows.size(); ++start, ++runs) {
      Localizer localizer = Must(Localizer::Create(model, {.cameras = {model->survey_camera()}}));
      Rows left = rows;
      std::rotate(left.begin(), left.begin() + start, left.end());
      for (size_t at = 0; !left.empty();) {
        const ManifestRow& row = *left[at];
        left.erase(left.begin() + at);
        const std::string bytes = Must(ReadFile(row.path, kMaxImageBytes));
        const Answer answer =
            localizer.Process({.image = ImageBytes{bytes}, .odometry = Odometry{*row.odometry}});
        ++frames;
        wrong += IsWrongClaim(answer, *row.pose);
        claimed += answer.state == State::kLocalized;
        if (answer.advice.action != Advice::Action::kRotate || left.empty()) break;
        at = next(answer, left);
      }
    }
  }
  std::printf("%-8s %.2f frames, %.2f after the first; %.1f%% localized, %.2f%% wrong, in %d runs\n", name,
              1.0 * frames / runs, 1.0 * frames / runs - 1, 100.0 * claimed / runs, 100.0 * wrong / runs,
              runs);
}

}  // namespace
}  // namespace bearings

int main(int argc, char** argv) {
  using namespace bearings;  // NOLINT(google-build-using-namespace)
  if (argc != 3) return std::fputs("usage: advice_benchmark MODEL EPISODES.csv\n", stderr), 2;
  const auto model = Must(Model::Load(argv[1]));
  const Manifest manifest = Must(ReadManifest(argv[2]));
  std::map<std::string, Rows> episodes;
  for (const ManifestRow& row : manifest.rows) episodes[row.episode].push_back(&row);

  Measure("advised", model, episodes, [](const Answer& answer, const Rows& left) {
    const auto gap = [&](const ManifestRow* row) {
      return std::abs(WrapAngle(row->odometry->yaw - *answer.advice.target_odom_yaw));
    };
    return std::ranges::min_element(left, {}, gap) - left.begin();
  });
  Measure("fixed", model, episodes, [](const Answer&, const Rows&) { return 0; });
  Measure("random", model, episodes, [engine = std::mt19937(0)](const Answer&, const Rows& left) mutable {
    return engine() % left.size();
  });
}
