#include "client/sim/plans.h"

#include <absl/strings/str_cat.h>

namespace bearings::sim {
namespace {

/// A survey's views are taken standing still, a second apart.
Shot& AddView(std::vector<Shot>& shots, const Pose2& pose) {
  return shots.emplace_back(Shot{.map_from_robot = pose, .time_s = static_cast<double>(shots.size())});
}

}  // namespace

std::vector<Shot> PlanGrid(const Site& site, double spacing, int headings,
                           const std::optional<Area>& within) {
  const Area area = within.value_or(Area{0, 0, site.width, site.depth});
  std::vector<Shot> shots;
  for (int row = 0; row * spacing <= area.height; ++row) {
    for (int column = 0; column * spacing <= area.width; ++column) {
      const double x = area.x + column * spacing, y = area.y + row * spacing;
      if (!site.IsFree(x, y, kClearance)) continue;
      const std::string place = absl::StrCat("p", shots.size() / headings);
      for (int i = 0; i < headings; ++i)
        AddView(shots, {x, y, WrapAngle(2 * kPi * i / headings)}).place = place;
    }
  }
  return shots;
}

std::vector<Shot> PlanRoute(const Site& site, double spacing) {
  Robot robot(site.tour, site.tour.At(0), {.speed_m_per_s = 0.5, .step_s = 0.02, .weave_m = 0});
  std::vector<Shot> shots;
  for (; robot.progress() < site.tour.length(); robot.FollowTour()) {
    const Pose2 pose = robot.Now().map_from_robot;
    if (shots.empty() || Distance(pose, shots.back().map_from_robot) >= spacing ||
        HeadingGap(pose, shots.back().map_from_robot) >= Radians(15)) {
      AddView(shots, pose);
    }
  }
  return shots;
}

std::vector<Shot> PlanScatter(const Site& site, int count, uint64_t seed) {
  Random random{seed};
  std::vector<Shot> shots;
  while (std::ssize(shots) < count) AddView(shots, site.RandomPose(random).value());
  return shots;
}

std::vector<Shot> PlanDrive(const Site& site, int frames, const RobotOptions& options, int carry_every) {
  Random random{options.seed, 1};
  Robot robot(site.tour, site.tour.RandomPose(random), options);
  std::vector<Shot> shots;
  for (int frame = 1; frame <= frames; ++frame) {
    shots.push_back(robot.Now());
    robot.FollowTour();
    if (carry_every > 0 && frame % carry_every == 0) robot.CarryTo(site.tour.RandomPose(random));
  }
  return shots;
}

std::vector<Shot> PlanEpisodes(const Site& site, int episodes, int headings, const RobotOptions& options,
                               const std::optional<Area>& within) {
  Random random{options.seed, 2};
  std::vector<Shot> shots;
  for (int episode = 0; episode < episodes; ++episode) {
    RobotOptions own = options;
    own.seed = random.Bits();
    const std::optional<Pose2> start = site.RandomPose(random, within);
    if (!start) break;
    Robot robot(site.tour, *start, own);
    const double start_s = shots.empty() ? 0 : shots.back().time_s + 1;
    for (int i = 0; i < headings; ++i, robot.Turn(2 * kPi / headings)) {
      Shot& shot = shots.emplace_back(robot.Now());
      shot.time_s += start_s;
      shot.episode = std::to_string(episode);
    }
  }
  return shots;
}

}  // namespace bearings::sim
