#include "server/commands/inspect.h"

#include "client/terminal/progress_line.h"
#include "core/assessment/verdict.h"
#include "core/map/model.h"
#include "core/map/training.h"
#include "server/pages/map_report.h"

namespace bearings::server {

absl::Status RunInspect(const InspectCommand& command) {
  ASSIGN_OR_RETURN(const std::optional<OccupancyMap> occupancy, PrepareReport(command.report));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, Model::Load(command.model));
  terminal::ProgressLine progress;
  const TrainListener listener{
      [&](std::string_view stage, int done, int total) { progress.ShowBar(stage, done, total); }};
  ASSIGN_OR_RETURN(const Assessment assessment, Assess(model, listener));
  progress.Clear();

  for (const auto& [name, value] : Essentials(*model, assessment)) {
    absl::PrintF("%-14s %s\n", name, terminal::Printable(value));
  }
  const Verdict verdict = Verdict::Of(*model, assessment);
  absl::PrintF("\n%s", verdict.Text());
  for (const std::string& advice : std::span(verdict.advice).subspan(1)) absl::PrintF("Then: %s\n", advice);
  if (command.report.html.empty()) return absl::OkStatus();
  return WriteMapReport(command.report.html, command.model, model, assessment, occupancy, listener);
}

}  // namespace bearings::server
