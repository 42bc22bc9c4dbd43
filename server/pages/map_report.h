#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/assessment/areas.h"
#include "core/assessment/assessment.h"
#include "server/pages/occupancy.h"

namespace bearings::server {

/// What a model is made of, as names and values for people to read.
std::vector<std::pair<std::string, std::string>> Essentials(const Model& model, const Assessment& assessment);

/// The page of `inspect --html`.
std::string MapReport(const std::string& name, const Model& model, const Assessment& assessment,
                      const AreaTrials& trials, const std::optional<OccupancyMap>& occupancy);

}  // namespace bearings::server
