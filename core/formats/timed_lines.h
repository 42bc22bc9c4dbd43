#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bearings {

/// A line that starts with a time, as TUM and EuRoC files have them.
struct TimedLine {
  int line = 0;                    ///< From 1.
  double time = 0;                 ///< As written.
  std::vector<std::string> cells;  ///< After the time.
  bool has_commas = false;         ///< Between its cells, in place of spaces.
  std::string header;              ///< The last comment or title above the first line with a time.
};

/// Calls `visit` for each line but blank ones, '#' comments and a title, and stops at its first error.
/// Errors start with "file:line:".
absl::Status ForEachTimedLine(const std::filesystem::path& path,
                              absl::FunctionRef<absl::Status(const TimedLine&)> visit);

/// Seconds, from a time without a unit. One that is too large for seconds since 1970 is taken as the
/// milliseconds, microseconds or nanoseconds that put it between 1973 and 5138.
constexpr double GuessSeconds(double time) {
  return time / (time >= 1e17 ? 1e9 : time >= 1e14 ? 1e6 : time >= 1e11 ? 1e3 : 1);
}

}  // namespace bearings
