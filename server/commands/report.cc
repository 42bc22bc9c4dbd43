#include "server/commands/report.h"

#include <unistd.h>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "server/pages/map_report.h"

namespace bearings::server {

absl::Status PrepareToWrite(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot write " + file.string());
  if (access(folder.c_str(), W_OK) != 0) return absl::ErrnoToStatus(errno, "cannot write " + file.string());
  if (std::filesystem::is_directory(file)) return Invalid("%s is a folder, not a file", file.string());
  return absl::OkStatus();
}

absl::StatusOr<std::optional<OccupancyMap>> PrepareReport(const ReportFlags& flags) {
  if (flags.html.empty()) return std::nullopt;
  // "--html site.model", with the page's name forgotten, must not cost anyone their model.
  if (flags.html.extension() != ".html" && flags.html.extension() != ".htm") {
    return Invalid("--html needs the name of the page to write, ending in .html, not %s",
                   flags.html.string());
  }
  RETURN_IF_ERROR(PrepareToWrite(flags.html));
  return OccupancyMap::Read(flags.occupancy);
}

absl::Status WriteMapReport(const std::filesystem::path& html, const std::filesystem::path& file,
                            const std::shared_ptr<const Model>& model, const Assessment& assessment,
                            const std::optional<OccupancyMap>& occupancy, const TrainListener& listener) {
  ASSIGN_OR_RETURN(const AreaTrials trials, TryAreas(model, listener));
  return WriteFileAtomically(html, MapReport(file.stem().string(), *model, assessment, trials, occupancy));
}

}  // namespace bearings::server
