#pragma once

#include <cstdint>
#include <vector>

#include "client/sim/robot.h"
#include "client/sim/shot.h"
#include "client/sim/site.h"

// Where the images of a survey or a run are taken.

namespace bearings::sim {

/// A full turn at each free point of a square grid. With `within`, only at the points in that area.
std::vector<Shot> PlanGrid(const Site& site, double spacing, int headings,
                           const std::optional<Area>& within = {});

/// The tour, out and back, with a view after each `spacing` metres or 15° of turn.
std::vector<Shot> PlanRoute(const Site& site, double spacing);

/// Free positions and headings at random.
std::vector<Shot> PlanScatter(const Site& site, int count, uint64_t seed);

/// A drive along the tour from a random point of it. The robot is carried to another after each
/// `carry_every` frames, or never if that is 0.
std::vector<Shot> PlanDrive(const Site& site, int frames, const RobotOptions& options, int carry_every = 0);

/// Full turns on the spot, each from a random pose and with odometry of its own.
std::vector<Shot> PlanEpisodes(const Site& site, int episodes, int headings, const RobotOptions& options,
                               const std::optional<Area>& within = {});

}  // namespace bearings::sim
