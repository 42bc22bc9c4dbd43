#include "server/commands/train.h"

#include "client/terminal/progress_line.h"
#include "core/assessment/verdict.h"
#include "core/map/model.h"
#include "server/clock.h"

namespace bearings::server {

absl::Status RunTrain(const TrainCommand& command) {
  const Time start = Clock::now();
  ASSIGN_OR_RETURN(const PosedImages survey, ReadSurvey(command.survey, command.camera));
  TrainOptions options = command.options;
  options.camera = survey.camera;
  if (!command.same_frame_as.empty()) {
    ASSIGN_OR_RETURN(options.same_frame_as, Model::Load(command.same_frame_as));
  }
  RETURN_IF_ERROR(PrepareToWrite(command.out));
  ASSIGN_OR_RETURN(const std::optional<OccupancyMap> occupancy, PrepareReport(command.report));

  terminal::ProgressLine progress;
  options.listener.progress = [&](std::string_view stage, int done, int total) {
    progress.ShowBar(stage, done, total);
  };
  options.listener.note = [&](const std::string& note) { progress.Print(note); };
  for (const std::string& note : survey.notes) progress.Print(note);
  ASSIGN_OR_RETURN(Sections sections, Train(survey.manifest, options));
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

}  // namespace bearings::server
