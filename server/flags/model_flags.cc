#include <CLI/CLI.hpp>

#include "core/features/methods.h"
#include "core/map/map.h"
#include "core/map/region.h"
#include "server/flags/choice.h"
#include "server/flags/flags.h"

namespace bearings::server {
namespace {

using terminal::Between;
using terminal::CommandLine;

void AddLogFlags(CLI::App& app, ModelCommand& command) {
  constexpr char kGroup[] = "Logs";
  SurveySource& survey = command.survey;
  app.add_option("--trajectory", survey.trajectory, "Poses for the images' times, in TUM's or EuRoC's format")
      ->group(kGroup);
  static const std::map<std::string, TrajectoryFrame> kFrames = {{"camera", TrajectoryFrame::kCamera},
                                                                 {"robot", TrajectoryFrame::kRobot},
                                                                 {"body", TrajectoryFrame::kBody}};
  AddChoice(app, "--trajectory-frame", survey.frame, kFrames,
            "Whose poses they are, if the motion does not show it\n"
            "camera: z ahead, y down\n"
            "robot: x ahead, z up\n"
            "body: that of T_BS in a EuRoC sensor.yaml")
      ->group(kGroup);
  Between(app.add_option("--time-offset-s", survey.time_offset_s, "Added to the images' times"), -1e11, 1e11)
      ->group(kGroup);
  app.add_flag_callback(
         "--keep-all", [&command] { command.options.thin = false; },
         "Do not thin a log, nor leave out its blurred and dark frames")
      ->group(kGroup);
}

void AddReportFlags(CLI::App& app, ReportFlags& report) {
  CLI::Option* html =
      app.add_option("--html", report.html, "Write a report, as one page that needs no other file");
  app.add_option("--occupancy", report.occupancy,
                 "The YAML file of the site's ROS occupancy map, to draw it over")
      ->needs(html);
}

void AddModelFlags(CLI::App& app, ModelCommand& command) {
  app.add_option("--out", command.out, "The model file to write, NAME.model")->required();
  app.add_option("--seed", command.options.seed, "For the random choices of training")->capture_default_str();
  AddReportFlags(app, command.report);
  terminal::AddCameraFlags(app, command.camera);
  AddLogFlags(app, command);
}

}  // namespace

void AddRevise(CommandLine& line, ReviseCommand& revise) {
  CLI::App& app =
      line.Add(line.app(), "revise", "Add a survey to a model, or drop part of it, under the same map id",
               [&] { return RunRevise(revise); });
  app.add_option("model", revise.model, "The model to start from")->required();
  CLI::App& changes = *app.add_option_group("Changes")->require_option(1, 0);
  changes.add_option("--add", revise.survey.images,
                     "A survey in the map's frame, in any form that train reads");
  changes
      .add_option("--drop", revise.dropped_regions,
                  "The views in X1,Y1,X2,Y2, or in a polygon of more corners; may be repeated")
      ->check([](const std::string& text) { return std::string(Region::Parse(text).status().message()); })
      ->allow_extra_args(false);
  changes
      .add_option("--drop-survey", revise.dropped_surveys, "A survey, as inspect names it; may be repeated")
      ->allow_extra_args(false);
  AddModelFlags(app, revise);
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function inside CLI11.
void AddTrain(CommandLine& line, TrainCommand& train) {
  CLI::App& app =
      line.Add(line.app(), "train", "Make a model from a survey", [&] { return RunTrain(train); });
  app.add_option(
         "survey", train.survey.images,
         "A manifest with the columns image, x, y and yaw, a TUM or EuRoC folder, or images with times")
      ->required();
  AddModelFlags(app, train);
  Between(app.add_option("--tolerance", train.options.tolerance,
                         "The distance, in the survey's units, within which an answer is right"),
          kMinTolerance, kMaxTolerance);
  app.add_option("--same-frame-as", train.same_frame_as,
                 "Keep this model's map id, after checking that the survey agrees with it");

  std::vector<std::string> names;
  std::string help = "How images become evidence";
  std::map<std::string, std::pair<std::string, std::string>> settings;  // Their help, and who has them.
  for (const MethodEntry& method : Methods()) {
    names.push_back(method.name);
    help += "\n" + method.name + ": " + method.help;
    for (const MethodSetting& setting : method.settings) {
      auto& [text, methods] = settings.try_emplace(setting.name, setting.help, "").first->second;
      methods += (methods.empty() ? "" : ", ") + method.name;
    }
  }
  app.add_option("--method", train.options.method, help)->check(CLI::IsMember(names))->capture_default_str();
  for (const auto& [name, about] : settings) {
    const auto set = [&train, key = name](const std::string& value) { train.options.settings[key] = value; };
    app.add_option_function<std::string>("--" + name, set, about.first + " (" + about.second + ")")
        ->group("Settings of the methods");
  }
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

void AddInspect(CommandLine& line, InspectCommand& inspect) {
  CLI::App& app =
      line.Add(line.app(), "inspect", "Say what a model holds, how well it will do and where to survey more",
               [&] { return RunInspect(inspect); });
  app.add_option("model", inspect.model, "A model file")->required();
  AddReportFlags(app, inspect.report);
}

void AddEvaluate(CommandLine& line, EvaluateCommand& evaluate) {
  CLI::App& app = line.Add(line.app(), "evaluate", "Compare models or methods on frames with true poses",
                           [&] { return RunEvaluate(evaluate); });
  app.add_option("frames", evaluate.frames, "A manifest with true poses")->required();
  app.add_option("--model", evaluate.models, "A model file to run; may be repeated")->allow_extra_args(false);
  CLI::Option* method =
      app.add_option(
             "--method", evaluate.methods,
             "A method to train and run, with any settings, as in 'kpca kernel=cubic'; may be repeated")
          ->allow_extra_args(false);
  CLI::Option* survey =
      app.add_option("--survey", evaluate.survey,
                     "What to train on. Without it, the frames are a survey to cross-validate")
          ->needs(method);
  Between(app.add_option("--folds", evaluate.folds, "For cross-validation"), 2, 100)->excludes(survey);
  Between(app.add_option("--tolerance", evaluate.tolerance, "As for train; a model file has its own"),
          kMinTolerance, kMaxTolerance)
      ->needs(method);
  static const std::map<std::string, RunMode> kModes = {
      {"single", RunMode::kSingle}, {"track", RunMode::kTrack}, {"active", RunMode::kActive}};
  AddChoice(app, "--mode", evaluate.run.mode, kModes, "As for bearings replay; single by default");
  DecisionOptions& decision = evaluate.run.localizer.decision;
  Between(app.add_option("--confidence", decision.required_confidence, "Required for a claim"), 0.01,
          0.99999);
  app.add_flag("--marginalize-headings", decision.marginalize_headings,
               "The eigenspace paper's belief, over places alone");
  app.add_option_function<double>(
      "--fixed-turn-deg",
      [&](double degrees) { evaluate.run.localizer.turn.fixed_turn_rad = Radians(degrees); },
      "Always turn by this much, as that paper does");
  app.add_flag_callback(
      "--no-advice", [&] { evaluate.run.localizer.turn.max_turn_rad = 0; },
      "As for a robot that may not turn");
  app.add_flag("--ignore-headings", evaluate.ignore_headings, "Judge answers by position alone");
  app.add_flag("--json", evaluate.json, "Print an array of objects instead of a table");
  AddReportFlags(app, evaluate.report);
  terminal::AddCameraFlags(app, evaluate.camera);
}

}  // namespace bearings::server
