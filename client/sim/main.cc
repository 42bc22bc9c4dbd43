#include <absl/strings/str_format.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "client/sim/setup.h"
#include "core/formats/status.h"

namespace bearings::sim {
namespace {

constexpr int kMaxShots = 1'000'000;

/// CLI::Range lets NaN through.
template <typename T>
CLI::Option* AddNumber(CLI::App* app, const std::string& name, T& value, double low, double high,
                       const std::string& help) {
  const std::string range = absl::StrFormat("%g..%g", low, high);
  const auto check = [=](const std::string& text) {
    const double number = std::strtod(text.c_str(), nullptr);
    return number >= low && number <= high ? "" : text + " is outside " + range;
  };
  return app->add_option(name, value, help)->capture_default_str()->check(CLI::Validator(check, range));
}

void AddSiteFlags(CLI::App* app, Setup& setup) {
  app->option_defaults()->group("Site");
  app->add_option("--layout", setup.layout)
      ->capture_default_str()
      ->check(CLI::IsMember({"rooms", "warehouse"}));
  app->add_option("--site-seed", setup.site_seed, "Another seed is another building");
  AddNumber(app, "--room-columns", setup.rooms.columns, 1, 20, "Rooms along x");
  AddNumber(app, "--room-rows", setup.rooms.rows, 1, 20, "Rooms along y");
  AddNumber(app, "--aisles", setup.warehouse.aisles, 1, 200, "Aisles in the warehouse");
  AddNumber(app, "--aisle-length", setup.warehouse.aisle_length, 5, 1000, "In metres");
  AddNumber(app, "--variety", setup.warehouse.variety, 0, 1,
            "The share of shelves that differ between aisles");
  app->add_flag("--identical", setup.warehouse.identical, "Make the aisles exactly alike");
  app->add_option("--move", setup.moves, "Shift a box or a rack row: NAME DX DY, as in 'rack 1' 0 0.6");
}

void AddCameraFlags(CLI::App* app, Setup& setup) {
  app->option_defaults()->group("Camera");
  app->add_option("--camera", setup.camera.camera_file, "A ROS camera_info file");
  app->add_option("--hfov-deg", setup.camera.hfov_deg, "An ideal lens; 70 if no lens is given");
  app->add_flag("--panorama", setup.camera.panorama, "A 360° equirectangular strip");
  app->add_option("--ring", setup.camera.ring, kRingHelp);
  app->add_option("--mount", setup.camera.mount, std::string(kMountHelp) + "; level and 0.6 m up by default");
  CLI::Option* width = app->add_option("--width", setup.size.width, "Of the images, in pixels");
  width->needs(app->add_option("--height", setup.size.height)->needs(width));

  Conditions& conditions = setup.conditions;
  app->option_defaults()->group("Conditions");
  app->add_option("--seed", conditions.seed, "Another seed is another day in the same building");
  AddNumber(app, "--noise", conditions.noise, 0, 100, "Sensor noise, in grey levels");
  AddNumber(app, "--exposure", conditions.exposure, 0, 10, "A gain");
  AddNumber(app, "--wobble-rad", conditions.wobble_rad, 0, 0.2, "The deviation of pitch and roll");
  AddNumber(app, "--relighting", conditions.relighting, 0, 1,
            "0 is the usual light; 1 has dark pools and shadows");
  AddNumber(app, "--passers-by", conditions.passers_by, 0, 1,
            "The share of 3 m squares with a person in them");
  AddNumber(app, "--shutter-s", conditions.shutter_s, 0, 0.2, "For motion blur");
}

void AddRobotFlags(CLI::App* app, RobotOptions& robot) {
  app->option_defaults()->group("Robot");
  AddNumber(app, "--speed", robot.speed_m_per_s, 0.01, 5, "In metres a second");
  AddNumber(app, "--step-s", robot.step_s, 0.01, 1, "From one frame to the next");
  AddNumber(app, "--drift", robot.drift, 0, 0.5, "Odometry's deviation over a metre or a radian");
  AddNumber(app, "--slips-per-m", robot.slips_per_m, 0, 10, "How often the wheels spin");
  AddNumber(app, "--skew-s", robot.skew_s, -1, 1, "How much older odometry is than its image");
}

/// The commands that write a manifest and its images.
class Recorder {
 public:
  using Plan = std::function<absl::StatusOr<std::vector<Shot>>(const Site&)>;

  Recorder(CLI::App& app, Setup& setup, absl::Status& result) : app_(app), setup_(setup), result_(result) {
    CLI::App* grid = Add("grid", "A survey: a full turn at each point of a grid", [this](const Site& site) {
      return PlanIfSmallEnough(site.width * site.depth / (grid_spacing_ * grid_spacing_) * headings_,
                               [&] { return PlanGrid(site, grid_spacing_, headings_, Within()); });
    });
    AddNumber(grid, "--spacing", grid_spacing_, 0.05, 10, "In metres");
    AddNumber(grid, "--headings", headings_, 1, 360, "Views at each point");
    grid->add_option("--within", within_, "Only this part of the site: X,Y,WIDTH,DEPTH")
        ->delimiter(',')
        ->expected(4)
        ->check(CLI::Range(0, 2000));

    CLI::App* route = Add("route", "A survey: a tour of the site, out and back", [this](const Site& site) {
      return PlanIfSmallEnough(site.tour.length() / route_spacing_,
                               [&] { return PlanRoute(site, route_spacing_); });
    });
    AddNumber(route, "--spacing", route_spacing_, 0.02, 10, "In metres");

    CLI::App* scatter = Add("scatter", "A survey: random poses", [this](const Site& site) {
      return PlanScatter(site, count_, setup_.conditions.seed);
    });
    AddNumber(scatter, "--views", count_, 1, kMaxShots, "How many");

    CLI::App* drive =
        Add("drive", "A drive with odometry, for replay --mode track",
            [this](const Site& site) { return PlanDrive(site, count_, Robot(), carry_every_); });
    AddNumber(drive, "--frames", count_, 1, kMaxShots, "How many");
    AddNumber(drive, "--carry-every", carry_every_, 0, kMaxShots,
              "Carry the robot elsewhere after this many frames");
    AddRobotFlags(drive, setup.robot);

    CLI::App* episodes =
        Add("episodes", "Turns on the spot, for replay --mode active",
            [this](const Site& site) { return PlanEpisodes(site, episodes_, headings_, Robot(), Within()); });
    AddNumber(episodes, "--episodes", episodes_, 1, 2500, "How many");
    AddNumber(episodes, "--headings", headings_, 1, 360, "Frames in each");
    episodes->add_option("--within", within_)->delimiter(',')->expected(4);
    AddRobotFlags(episodes, setup.robot);
  }

 private:
  static absl::StatusOr<std::vector<Shot>> PlanIfSmallEnough(double about,
                                                             const std::function<std::vector<Shot>()>& plan) {
    if (about > kMaxShots) return Invalid("that is about %.0f views, over the limit of %d", about, kMaxShots);
    return plan();
  }

  std::optional<Area> Within() const {
    return within_.empty() ? std::nullopt
                           : std::optional(Area{within_[0], within_[1], within_[2], within_[3]});
  }

  RobotOptions Robot() const {
    RobotOptions robot = setup_.robot;
    robot.seed = setup_.conditions.seed;
    return robot;
  }

  CLI::App* Add(const std::string& name, const std::string& help, const Plan& plan) {
    CLI::App* command = app_.add_subcommand(name, help)->callback([this, plan] { result_ = Record(plan); });
    command->add_option("manifest", manifest_, "The CSV file to write; the images go in a folder beside it")
        ->required();
    AddNumber(command, "--pose-noise-m", options_.position_noise_m, 0, 10, "Errors in the listed positions");
    AddNumber(command, "--pose-noise-rad", options_.heading_noise_rad, 0, 1, "Errors in the listed headings");
    AddSiteFlags(command, setup_);
    AddCameraFlags(command, setup_);
    command->option_defaults()->group("Options");
    return command;
  }

  absl::Status Record(const Plan& plan) {
    ASSIGN_OR_RETURN(const Site site, MakeSite(setup_));
    ASSIGN_OR_RETURN(const Renderer renderer, MakeRenderer(setup_, site, manifest_));
    ASSIGN_OR_RETURN(const std::vector<Shot> shots, plan(site));
    options_.seed = setup_.conditions.seed;
    RETURN_IF_ERROR(WriteRecording(manifest_, renderer, shots, options_));
    absl::PrintF("%s: %d images of %dx%d, in a site of %g by %g m\n", manifest_, shots.size(),
                 renderer.size().width, renderer.size().height, site.width, site.depth);
    return absl::OkStatus();
  }

  CLI::App& app_;
  Setup& setup_;
  absl::Status& result_;
  std::string manifest_;
  RecordingOptions options_;
  std::vector<double> within_;
  double grid_spacing_ = 0.75, route_spacing_ = 0.25;
  int headings_ = 12, count_ = 300, episodes_ = 20, carry_every_ = 0;
};

int Main(int argc, char** argv) {
  CLI::App app("A simulated site and robot, for trying and testing Bearings.", "bearings-sim");
  app.require_subcommand(1);
  Setup setup;
  absl::Status result;
  Recorder recorder(app, setup, result);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!result.ok()) absl::FPrintF(stderr, "bearings-sim: %s\n", result.message());
  return result.ok() ? 0 : 1;
}

}  // namespace
}  // namespace bearings::sim

int main(int argc, char** argv) { return bearings::sim::Main(argc, argv); }
