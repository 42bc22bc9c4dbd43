#pragma once

#include "client/cli/load/course.h"
#include "client/cli/load/load.h"
#include "client/cli/load/tally.h"
#include "proto/forward.h"

namespace bearings::cli {

/// Runs robots on the calling thread, each on its own connection. It is open-loop: frames fall due by
/// the clock whatever the server does, so a stalled server shows as latency and not as fewer frames.
Tally RunFleet(const LoadOptions& options, int robots, const v1::OpenSession& open, const Course& course);

}  // namespace bearings::cli
