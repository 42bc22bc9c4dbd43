// long_run_benchmark [SEED [FRAMES [AISLES]]]: tracking over a long shift in a hard simulated warehouse.

#include <cstdio>
#include <string>

#include "tests/core/long_run.h"

int main(int argc, char** argv) {
  bearings::LongRunOptions options;
  if (argc > 1) options.seed = std::stoull(argv[1]);
  if (argc > 2) options.frames = std::stoi(argv[2]);
  if (argc > 3) options.aisles = std::stoi(argv[3]);
  options.frames_for_each_robot = std::min(options.frames, options.frames_for_each_robot);
  const bearings::LongRunResult result = bearings::RunLong(options);
  std::printf("%d frames on %d views: %d wrong claims, %.2f%% localized, %.2f%% searched the whole map\n",
              options.frames, result.views, result.wrong_claims, 100 * result.localized_share,
              100 * result.searched_share);
  std::printf("of the claims: %.2f%% within 0.15 m, %.2f%% inside the 95%% ellipse, median error %.3f m\n",
              100 * result.share_within_15_cm, 100 * result.share_in_95_percent_ellipse, result.median_error);
}
