#include "core/formats/timed_lines.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <cmath>

#include "core/formats/files.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

constexpr size_t kMaxFileBytes = 1 << 30;  // Over six hours of EuRoC's 17 columns at 200 Hz.
constexpr size_t kMaxLineBytes = 8192;

}  // namespace

absl::Status ForEachTimedLine(const std::filesystem::path& path,
                              absl::FunctionRef<absl::Status(const TimedLine&)> visit) {
  ASSIGN_OR_RETURN(const std::string file, ReadFile(path, kMaxFileBytes));
  TimedLine timed;
  bool started = false;
  const auto read = [&](absl::string_view text) {
    if (text.size() > kMaxLineBytes) return Invalid("the line is over the limit of %d bytes", kMaxLineBytes);
    const absl::string_view first = text.substr(0, text.find_first_of(", \t"));
    if (!absl::SimpleAtod(first, &timed.time) || !std::isfinite(timed.time)) {
      if (!started) timed.header = std::string(text);
      return !started || text.front() == '#' ? absl::OkStatus()
                                             : Invalid("the line does not start with a time");
    }
    started = true;
    text = absl::StripLeadingAsciiWhitespace(text.substr(first.size()));
    timed.has_commas = absl::ConsumePrefix(&text, ",");
    timed.cells = absl::StrSplit(text, absl::ByAnyChar(timed.has_commas ? ", \t" : " \t"), absl::SkipEmpty());
    return visit(timed);
  };
  for (absl::string_view text : absl::StrSplit(absl::StripPrefix(file, "\xEF\xBB\xBF"), '\n')) {
    ++timed.line;
    text = absl::StripAsciiWhitespace(text);
    if (text.empty()) continue;
    if (const absl::Status status = read(text); !status.ok()) {
      return WithContext(status, absl::StrFormat("%s:%d", path.string(), timed.line));
    }
  }
  return absl::OkStatus();
}

}  // namespace bearings
