#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <optional>

#include "core/assessment/assessment.h"
#include "server/pages/occupancy.h"

namespace bearings::server {

/// --html and --occupancy.
struct ReportFlags {
  std::filesystem::path html, occupancy;
};

/// Makes a file's folder, and finds out before a long job, not after it, whether it can be written.
absl::Status PrepareToWrite(const std::filesystem::path& file);

/// The same for the page, if one is asked for, and returns what to draw it over.
absl::StatusOr<std::optional<OccupancyMap>> PrepareReport(const ReportFlags& flags);

/// Tests every area of the map, and writes its page. `file` is the model's.
absl::Status WriteMapReport(const std::filesystem::path& html, const std::filesystem::path& file,
                            const std::shared_ptr<const Model>& model, const Assessment& assessment,
                            const std::optional<OccupancyMap>& occupancy, const TrainListener& listener);

}  // namespace bearings::server
