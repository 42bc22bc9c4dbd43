#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <string>
#include <string_view>
#include <vector>

namespace bearings {

struct CsvRow {
  int line = 0;                    ///< Where the row starts, from 1.
  std::vector<std::string> cells;  ///< Without the empty ones at its end.
};

/// Calls `visit` for each row from `first_line` on that is not blank, and stops at its first error. Errors
/// start with "line:".
absl::Status ForEachCsvRow(std::string_view text, char delimiter, int first_line,
                           absl::FunctionRef<absl::Status(const CsvRow&)> visit);

/// The text as one cell of a comma-separated file: quoted, if it would not read back the same otherwise.
std::string CsvCell(std::string_view text);

}  // namespace bearings
