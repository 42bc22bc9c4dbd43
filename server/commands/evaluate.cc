#include "server/commands/evaluate.h"

#include "client/terminal/progress_line.h"
#include "core/formats/files.h"
#include "core/formats/image_list.h"
#include "core/logs/survey_source.h"
#include "core/map/model.h"
#include "server/evaluation/comparison.h"
#include "server/pages/run_report.h"

namespace bearings::server {
namespace {

absl::StatusOr<Evaluation> EvaluateMethod(const EvaluateCommand& command, const Manifest& frames,
                                          TrainOptions options, const RunOptions& run) {
  options.tolerance = command.tolerance;
  if (command.survey.empty()) {
    options.camera = run.localizer.cameras.front();
    return CrossValidateSurvey(frames, options, command.folds, run);
  }
  ASSIGN_OR_RETURN(const PosedImages survey, ReadSurvey({.images = command.survey}, command.camera));
  for (const std::string& note : survey.notes) options.listener.note(note);
  options.camera = survey.camera;
  return TrainAndEvaluate(survey.manifest, options, frames, run);
}

}  // namespace

absl::Status RunEvaluate(const EvaluateCommand& command) {
  if (command.models.empty() && command.methods.empty())
    return Invalid("give a --model or a --method to evaluate");
  if (!command.methods.empty() && command.survey.empty() && command.run.mode != RunMode::kSingle) {
    return Invalid("cross-validation localizes views one by one. For another --mode, give a --survey.");
  }
  std::vector<TrainOptions> methods(command.methods.size());
  for (size_t i = 0; i < methods.size(); ++i) RETURN_IF_ERROR(ParseMethod(command.methods[i], methods[i]));
  ASSIGN_OR_RETURN(const Manifest frames, ReadImageList(command.frames));
  ASSIGN_OR_RETURN(const std::optional<OccupancyMap> occupancy, PrepareReport(command.report));
  RunOptions run = command.run;
  run.keep_sources = !command.report.html.empty();
  ASSIGN_OR_RETURN(run.localizer.cameras.emplace_back(), ResolveCamera(command.camera, frames.path));
  terminal::ProgressLine progress;
  run.on_answer = [&](const ManifestRow& row, const Answer&) {
    progress.ShowBar("localizing", row.line, frames.rows.back().line);
  };

  std::vector<Evaluation> evaluations;
  const auto add = [&](const std::string& name, absl::StatusOr<Evaluation> evaluation) {
    RETURN_IF_ERROR(WithContext(evaluation.status(), name));
    evaluation->name = name;
    evaluation->judged_by.headings &= !command.ignore_headings;
    evaluations.push_back(std::move(*evaluation));
    return absl::OkStatus();
  };
  for (const std::string& path : command.models) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Load(path));
    RETURN_IF_ERROR(add(path, EvaluateModel(model, frames, run)));
  }
  for (size_t i = 0; i < methods.size(); ++i) {
    methods[i].listener = {
        [&](std::string_view stage, int done, int total) { progress.ShowBar(stage, done, total); },
        [&](const std::string& note) { progress.Print(note); }};
    RETURN_IF_ERROR(add(command.methods[i], EvaluateMethod(command, frames, methods[i], run)));
  }
  progress.Clear();
  absl::PrintF("%s", command.json ? ComparisonJson(evaluations) : ComparisonTable(evaluations));
  if (command.report.html.empty()) return absl::OkStatus();
  return WriteFileAtomically(command.report.html,
                             RunReport(command.frames.filename().string(), evaluations, occupancy));
}

}  // namespace bearings::server
