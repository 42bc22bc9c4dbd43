// recall_benchmark MODEL FRAMES.csv: what a search of a large map loses by reading only part of the index.
// The frames have true poses, and come from the survey's camera.

#include <cstdio>
#include <ctime>

#include "core/formats/files.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

void Report(const char* name, const std::shared_ptr<const Model>& model, const Manifest& frames) {
  Localizer localizer = Must(Localizer::Create(model, {.cameras = {model->survey_camera()}}));
  double right = 0, claimed = 0, wrong = 0, cpu_s = 0;
  for (const ManifestRow& row : frames.rows) {
    const std::string bytes = Must(ReadFile(row.path, kMaxImageBytes));
    localizer.Reset();
    const std::clock_t start = std::clock();
    const Answer answer = localizer.Process({.image = ImageBytes{bytes}});
    cpu_s += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const bool is_right = ErrorOf(answer, *row.pose) <= model->map().info().tolerance &&
                          HeadingGap(answer.estimate->map_from_robot, *row.pose) <= kHeadingToleranceRad;
    right += is_right;
    claimed += is_right && answer.state == State::kLocalized;
    wrong += IsWrongClaim(answer, *row.pose);
  }
  const double count = frames.rows.size();
  std::printf("%s: %.1f%% right, %.1f%% claimed, %.2f%% wrong, %.0f us a frame\n", name, 100 * right / count,
              100 * claimed / count, 100 * wrong / count, 1e6 * cpu_s / count);
}

}  // namespace
}  // namespace bearings

int main(int argc, char** argv) {
  using bearings::Model;
  using bearings::Must;
  if (argc != 3) return std::fputs("usage: recall_benchmark MODEL FRAMES.csv\n", stderr), 2;
  const auto model = Must(Model::Load(argv[1]));
  const bearings::Manifest frames = Must(bearings::ReadManifest(argv[2]));
  bearings::Report("as served", model, frames);
  bearings::Sections sections = model->sections();
  sections.PutValue<uint32_t>("index.blocks_read", UINT32_MAX);
  bearings::Report("exhaustive", Must(Model::Open(sections)), frames);
}
