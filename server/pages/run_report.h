#pragma once

#include <optional>
#include <span>
#include <string>

#include "server/evaluation/comparison.h"
#include "server/pages/occupancy.h"

namespace bearings::server {

/// The page of `evaluate --html`, for runs with RunOptions::keep_sources. It reads the worst frames again.
std::string RunReport(const std::string& name, std::span<const Evaluation> evaluations,
                      const std::optional<OccupancyMap>& occupancy);

}  // namespace bearings::server
