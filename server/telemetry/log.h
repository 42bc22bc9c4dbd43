#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace bearings::server {

enum class Level { kInfo, kWarning, kError };

struct LogOptions {
  bool json = false;
  Level least = Level::kInfo;
};

/// A named value in a log line. Text is quoted, so that nobody can forge a line or a field with it.
struct LogField {
  LogField(const char* name, std::string_view text);
  LogField(const char* name, double number);

  const char* name;
  std::string json;
};

/// Writes the log to standard error for as long as it lives; at other times lines are discarded. A
/// thread of its own does the writing, and a reader who stalls costs the oldest lines, not frames.
class Logging {
 public:
  explicit Logging(const LogOptions& options);
  ~Logging();
};

/// Any thread may call it. `event` is fixed text: what varies belongs in the fields.
void Log(Level level, const char* event, std::initializer_list<LogField> fields = {});

}  // namespace bearings::server
