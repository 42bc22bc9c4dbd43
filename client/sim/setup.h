#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "client/sim/layouts.h"
#include "client/sim/renderer.h"
#include "client/sim/robot.h"
#include "core/formats/camera_choice.h"

namespace bearings::sim {

/// The flags that all of bearings-sim's commands share.
struct Setup {
  std::string layout = "rooms";
  RoomsOptions rooms;
  WarehouseOptions warehouse;
  uint64_t site_seed = 0;
  std::vector<std::tuple<std::string, double, double>> moves;  ///< A name, dx and dy.
  CameraChoice camera;
  Size size;  ///< Zero for the usual size of the lens.
  Conditions conditions;
  RobotOptions robot;
};

/// The robot's options, with the seed of the day.
inline RobotOptions SeededRobot(const Setup& setup) {
  RobotOptions robot = setup.robot;
  robot.seed = setup.conditions.seed;
  return robot;
}

inline constexpr int kMaxShots = 1'000'000;

absl::StatusOr<Site> MakeSite(const Setup& setup);

/// With no lens among the flags, that of the camera.yaml beside `manifest`, or else an ideal one.
absl::StatusOr<Renderer> MakeRenderer(const Setup& setup, const Site& site,
                                      const std::filesystem::path& manifest);

}  // namespace bearings::sim
