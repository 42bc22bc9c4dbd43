#include "server/commands/train.h"

#include "client/terminal/progress_line.h"
#include "core/assessment/verdict.h"
#include "core/formats/files.h"
#include "core/map/model.h"
#include "core/map/revision.h"
#include "server/clock.h"
#include "server/file_stamp.h"

namespace bearings::server {
namespace {

/// Makes a model's sections from the command's survey, if it names one.
using Maker = std::function<absl::StatusOr<Sections>(std::optional<Manifest>, TrainOptions)>;

absl::Status MakeModel(const ModelCommand& command, const Maker& make) {
  const Time start = Clock::now();
  RETURN_IF_ERROR(CheckModelMayReplace(command.out));
  RETURN_IF_ERROR(PrepareToWrite(command.out));
  ASSIGN_OR_RETURN(const std::optional<OccupancyMap> occupancy, PrepareReport(command.report));

  terminal::ProgressLine progress;
  TrainOptions options = command.options;
  options.listener.progress = [&](std::string_view stage, int done, int total) {
    progress.ShowBar(stage, done, total);
  };
  options.listener.note = [&](const std::string& note) { progress.Print(note); };
  std::optional<Manifest> manifest;
  if (!command.survey.images.empty()) {
    ASSIGN_OR_RETURN(PosedImages survey, ReadSurvey(command.survey, command.camera));
    for (const std::string& note : survey.notes) progress.Print(note);
    options.camera = survey.camera;
    manifest = std::move(survey.manifest);
  }
  ASSIGN_OR_RETURN(Sections sections, make(std::move(manifest), options));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Open(std::move(sections)));
  RETURN_IF_ERROR(model->sections().Write(command.out));
  progress.Clear();

  absl::PrintF("%s: %s, %d views at %d places, %.1f MB, version %s, map id %s, trained in %.1f s\n",
               command.out.string(), model->method_name(), model->map().view_count(),
               model->map().places().size(), std::filesystem::file_size(command.out) / 1e6, model->version(),
               model->map().info().id, ToSeconds(Clock::now() - start));

  ASSIGN_OR_RETURN(const Assessment assessment, Assess(model, options.listener));
  progress.Clear();
  absl::PrintF("%s", Verdict::Of(*model, assessment).Text());
  if (command.report.html.empty()) return absl::OkStatus();
  return WriteMapReport(command.report.html, command.out, model, assessment, occupancy, options.listener);
}

}  // namespace

absl::Status RunTrain(const TrainCommand& command) {
  return MakeModel(
      command, [&](const std::optional<Manifest>& survey, TrainOptions options) -> absl::StatusOr<Sections> {
        if (!survey) return Invalid("the survey's name is empty");
        if (!command.same_frame_as.empty()) {
          ASSIGN_OR_RETURN(options.same_frame_as, Model::Load(command.same_frame_as));
        }
        return Train(*survey, options);
      });
}

absl::Status RunRevise(const ReviseCommand& command) {
  Changes changes{.dropped_surveys = command.dropped_surveys};
  for (const std::string& text : command.dropped_regions) {
    ASSIGN_OR_RETURN(changes.dropped_regions.emplace_back(), Region::Parse(text));
  }
  const std::optional<FileStamp> replaced = StampOf(command.out);
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Load(command.model));
  return MakeModel(
      command, [&](std::optional<Manifest> survey, TrainOptions options) -> absl::StatusOr<Sections> {
        changes.added = std::move(survey);
        ASSIGN_OR_RETURN(Sections sections, Revise(model, changes, std::move(options)));
        if (StampOf(command.out) != replaced) {
          return absl::AbortedError(command.out.string() +
                                    " was changed meanwhile, so it is left alone. Run this again.");
        }
        return sections;
      });
}

}  // namespace bearings::server
