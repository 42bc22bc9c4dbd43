#include "server/telemetry/log.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <cmath>

#include "server/text.h"

namespace bearings::server {
namespace {

constexpr size_t kWaitingLines = 4096;
constexpr char kLogger[] = "bearings";
std::atomic<bool> as_json = false;

spdlog::level::level_enum ToSpdlog(Level level) {
  if (level == Level::kInfo) return spdlog::level::info;
  return level == Level::kWarning ? spdlog::level::warn : spdlog::level::err;
}

}  // namespace

LogField::LogField(const char* name, std::string_view text) : name(name), json(Quoted(text)) {}

LogField::LogField(const char* name, double number)
    : name(name),
      json(std::isfinite(number) ? absl::StrFormat("%.12g", std::round(number * 1000) / 1000) : "null") {}

Logging::Logging(const LogOptions& options) {
  as_json = options.json;
  spdlog::init_thread_pool(kWaitingLines, 1);
  const auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>(kLogger);
  logger->set_level(ToSpdlog(options.least));
  logger->set_pattern(
      options.json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %-7l %v",
      spdlog::pattern_time_type::utc);
}

Logging::~Logging() { spdlog::shutdown(); }

void Log(Level level, const char* event, std::initializer_list<LogField> fields) {
  const std::shared_ptr<spdlog::logger> logger = spdlog::get(kLogger);
  if (!logger || !logger->should_log(ToSpdlog(level))) return;
  std::string line = as_json ? R"("event":)" + Quoted(event) : event;
  for (const LogField& field : fields) {
    absl::StrAppend(&line, as_json ? ",\"" : " ", field.name, as_json ? "\":" : "=", field.json);
  }
  logger->log(ToSpdlog(level), line);
}

}  // namespace bearings::server
