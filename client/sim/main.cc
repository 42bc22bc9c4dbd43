#include <CLI/CLI.hpp>
#include <functional>

#include "client/sim/outing.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "client/sim/setup.h"
#include "client/terminal/command_line.h"
#include "core/formats/status.h"

namespace bearings::sim {
namespace {

using terminal::Between;
using terminal::CommandLine;

struct Flags {
  Setup setup;
  Outing outing;
  std::string manifest;
  RecordingOptions recording;
  std::optional<Area> within;
  double grid_spacing = 0.75, route_spacing = 0.25;
  int headings = 12, count = 300, episodes = 20;
};

void AddNumber(CLI::App& app, const char* name, auto& value, double least, double most, const char* help) {
  Between(app.add_option(name, value, help), least, most);
}

/// A flag with a few numbers between commas.
void AddNumbers(CLI::App& app, const char* name, int count, const char* help,
                const std::function<void(const std::vector<double>&)>& set) {
  Between(app.add_option_function<std::vector<double>>(name, set, help)->delimiter(',')->expected(count), -7,
          2000);
}

void AddSharedFlags(CLI::App& app, Setup& setup) {
  app.option_defaults()->group("Site");
  app.add_option("--layout", setup.layout)
      ->capture_default_str()
      ->check(CLI::IsMember({"rooms", "warehouse"}));
  app.add_option("--site-seed", setup.site_seed, "Another seed is another building");
  AddNumber(app, "--room-columns", setup.rooms.columns, 1, 20, "Rooms along x");
  AddNumber(app, "--room-rows", setup.rooms.rows, 1, 20, "Rooms along y");
  AddNumber(app, "--aisles", setup.warehouse.aisles, 1, 200, "Aisles in the warehouse");
  AddNumber(app, "--aisle-length", setup.warehouse.aisle_length, 5, 1000, "In metres");
  AddNumber(app, "--variety", setup.warehouse.variety, 0, 1,
            "The share of shelves that differ between aisles");
  app.add_flag("--identical", setup.warehouse.identical, "Make the aisles exactly alike");
  app.add_option("--move", setup.moves, "Shift a box or a rack row: NAME DX DY, as in 'rack 1' 0 0.6");

  terminal::AddCameraFlags(app, setup.camera);
  app.option_defaults()->group("Images");
  CLI::Option* width =
      app.add_option("--width", setup.size.width, "In pixels; by default the lens's own, or 160");
  width->needs(app.add_option("--height", setup.size.height, "In pixels")->needs(width));
  Conditions& conditions = setup.conditions;
  app.add_option("--seed", conditions.seed, "Another seed is another day in the same building");
  AddNumber(app, "--noise", conditions.noise, 0, 100, "Sensor noise, in grey levels");
  AddNumber(app, "--exposure", conditions.exposure, 0, 10, "A gain");
  AddNumber(app, "--wobble-rad", conditions.wobble_rad, 0, 0.2, "The deviation of pitch and roll");
  AddNumber(app, "--relighting", conditions.relighting, 0, 1,
            "0 is the usual light; 1 has dark pools and shadows");
  AddNumber(app, "--passers-by", conditions.passers_by, 0, 1,
            "The share of 3 m squares with a person in them");
  AddNumber(app, "--shutter-s", conditions.shutter_s, 0, 0.2, "For motion blur");
  app.option_defaults()->group("Options");
}

void AddDrivingFlags(CLI::App& app, Flags& flags) {
  RobotOptions& robot = flags.setup.robot;
  app.option_defaults()->group("Robot");
  AddNumber(app, "--speed", robot.speed_m_per_s, 0.01, 5, "In metres a second");
  AddNumber(app, "--step-s", robot.step_s, 0.01, 1, "From one frame to the next");
  AddNumber(app, "--drift", robot.drift, 0, 0.5, "Odometry's deviation over a metre or a radian");
  AddNumber(app, "--slips-per-m", robot.slips_per_m, 0, 10, "How often the wheels spin");
  AddNumber(app, "--skew-s", robot.skew_s, -1, 1, "How much older odometry is than its image");
  AddNumber(app, "--carry-every", flags.outing.carry_every, 0, kMaxShots,
            "Frames after which it is carried elsewhere");
}

void AddWithin(CLI::App& app, Flags& flags) {
  AddNumbers(app, "--within", 4, "Only this part of the site: X,Y,WIDTH,DEPTH",
             [&](const auto& n) { flags.within = {n[0], n[1], n[2], n[3]}; });
}

using Plan = std::function<absl::StatusOr<std::vector<Shot>>(const Site&)>;

absl::Status CheckCount(double views) {
  return views <= kMaxShots ? absl::OkStatus()
                            : Invalid("that is about %.0f views, over the limit of %d", views, kMaxShots);
}

absl::Status Record(Flags& flags, const Plan& plan) {
  ASSIGN_OR_RETURN(const Site site, MakeSite(flags.setup));
  ASSIGN_OR_RETURN(const Renderer renderer, MakeRenderer(flags.setup, site, flags.manifest));
  ASSIGN_OR_RETURN(const std::vector<Shot> shots, plan(site));
  flags.recording.seed = flags.setup.conditions.seed;
  RETURN_IF_ERROR(WriteRecording(flags.manifest, renderer, shots, flags.recording));
  absl::PrintF("%s: %d images of %dx%d, in a site of %g by %g m\n", flags.manifest, shots.size(),
               renderer.size().width, renderer.size().height, site.width, site.depth);
  return absl::OkStatus();
}

CLI::App& AddRecorder(CommandLine& line, Flags& flags, const char* name, const char* help, const Plan& plan) {
  CLI::App& app = line.Add(line.app(), name, help, [&flags, plan] { return Record(flags, plan); });
  app.add_option("manifest", flags.manifest, "The CSV file to write; the images go in a folder beside it")
      ->required();
  AddNumber(app, "--pose-noise-m", flags.recording.position_noise_m, 0, 10, "Errors in the listed positions");
  AddNumber(app, "--pose-noise-rad", flags.recording.heading_noise_rad, 0, 1,
            "Errors in the listed headings");
  AddSharedFlags(app, flags.setup);
  return app;
}

void AddSurveys(CommandLine& line, Flags& flags) {
  CLI::App& grid =
      AddRecorder(line, flags, "grid", "A survey: a full turn at each point of a grid",
                  [&](const Site& site) -> absl::StatusOr<std::vector<Shot>> {
                    const Area area = flags.within.value_or(Area{0, 0, site.width, site.depth});
                    RETURN_IF_ERROR(CheckCount(area.width * area.height / std::pow(flags.grid_spacing, 2) *
                                               flags.headings));
                    return PlanGrid(site, flags.grid_spacing, flags.headings, area);
                  });
  AddNumber(grid, "--spacing", flags.grid_spacing, 0.05, 10, "In metres");
  AddNumber(grid, "--headings", flags.headings, 1, 360, "Views at each point");
  AddWithin(grid, flags);

  CLI::App& route = AddRecorder(line, flags, "route", "A survey: a tour of the site, out and back",
                                [&](const Site& site) -> absl::StatusOr<std::vector<Shot>> {
                                  RETURN_IF_ERROR(CheckCount(site.tour.length() / flags.route_spacing));
                                  return PlanRoute(site, flags.route_spacing);
                                });
  AddNumber(route, "--spacing", flags.route_spacing, 0.02, 10, "In metres");

  CLI::App& scatter = AddRecorder(line, flags, "scatter", "A survey: random poses", [&](const Site& site) {
    return PlanScatter(site, flags.count, flags.setup.conditions.seed);
  });
  AddNumber(scatter, "--views", flags.count, 1, kMaxShots, "How many");
}

void AddRuns(CommandLine& line, Flags& flags) {
  CLI::App& drive = AddRecorder(
      line, flags, "drive", "A drive with odometry, for replay --mode track", [&](const Site& site) {
        return PlanDrive(site, flags.count, SeededRobot(flags.setup), flags.outing.carry_every);
      });
  AddNumber(drive, "--frames", flags.count, 1, kMaxShots, "How many");
  AddDrivingFlags(drive, flags);

  CLI::App& episodes = AddRecorder(
      line, flags, "episodes", "Turns on the spot, for replay --mode active", [&](const Site& site) {
        return PlanEpisodes(site, flags.episodes, flags.headings, SeededRobot(flags.setup), flags.within);
      });
  AddNumber(episodes, "--episodes", flags.episodes, 1, 2500, "How many");
  AddNumber(episodes, "--headings", flags.headings, 1, 360, "Frames in each");
  AddWithin(episodes, flags);

  Outing& outing = flags.outing;
  CLI::App& robot = line.Add(line.app(), "robot",
                             "A robot that streams to a server, turns until it is localized, and drives",
                             [&] { return RunOuting(flags.setup, outing); });
  robot.add_option("--server", outing.server, "HOST:PORT")->envname("BEARINGS_SERVER")->capture_default_str();
  robot.add_option("--credentials", outing.credentials, "A robot's folder from bearings-server credentials")
      ->envname("BEARINGS_CLIENT_CREDENTIALS");
  robot.add_option("--model", outing.model, "The name of a model of this site")->required();
  robot.add_option("--robot-id", outing.robot_id, "Its name in the fleet")->capture_default_str();
  AddNumbers(robot, "--start", 3, "X,Y,YAW; by default somewhere on the tour",
             [&](const auto& n) { outing.start = {n[0], n[1], n[2]}; });
  AddNumber(robot, "--frames", outing.frames, 1, kMaxShots, "How many to send");
  AddNumber(robot, "--pause-s", outing.pause_s, 0, 60, "Real time between frames");
  AddSharedFlags(robot, flags.setup);
  AddDrivingFlags(robot, flags);
}

}  // namespace
}  // namespace bearings::sim

int main(int argc, char** argv) {
  bearings::sim::Flags flags;
  bearings::terminal::CommandLine line("bearings-sim",
                                       "A simulated site and robot, for trying and testing Bearings.");
  bearings::sim::AddSurveys(line, flags);
  bearings::sim::AddRuns(line, flags);
  return line.Run(argc, argv);
}
