#include "server/commands/train.h"

#include <unistd.h>

#include "client/terminal/progress_line.h"
#include "core/map/model.h"
#include "server/clock.h"

namespace bearings::server {
namespace {

/// Finds out before the training, not after it.
absl::Status PrepareToWrite(const std::filesystem::path& out) {
  const std::filesystem::path folder = out.has_parent_path() ? out.parent_path() : ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot write " + out.string());
  if (access(folder.c_str(), W_OK) != 0) return absl::ErrnoToStatus(errno, "cannot write " + out.string());
  if (std::filesystem::is_directory(out)) return Invalid("--out %s is a folder, not a file", out.string());
  return absl::OkStatus();
}

}  // namespace

absl::Status RunTrain(const TrainCommand& command) {
  const Time start = Clock::now();
  ASSIGN_OR_RETURN(const PosedImages survey, ReadSurvey(command.survey, command.camera));
  TrainOptions options = command.options;
  options.camera = survey.camera;
  if (!command.same_frame_as.empty()) {
    ASSIGN_OR_RETURN(options.same_frame_as, Model::Load(command.same_frame_as));
  }
  RETURN_IF_ERROR(PrepareToWrite(command.out));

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
  return absl::OkStatus();
}

}  // namespace bearings::server
