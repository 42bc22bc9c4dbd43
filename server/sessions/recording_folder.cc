#include "server/sessions/recording_folder.h"

#include <absl/strings/str_format.h>
#include <absl/time/clock.h>

#include <map>

#include "core/formats/files.h"
#include "server/sessions/session.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace bearings::server {
namespace {

constexpr char kExtension[] = ".recording";
constexpr size_t kWaitingRecordings = 64;

}  // namespace

RecordingFolder::RecordingFolder(std::filesystem::path folder, size_t max_bytes, Metrics& metrics)
    : folder_(std::move(folder)), max_bytes_(max_bytes), metrics_(metrics), writer_(1, kWaitingRecordings) {}

absl::StatusOr<std::string> RecordingFolder::Save(Session& session, const char* reason) {
  RecordedBytes contents = session.recorder().Contents();
  if (contents.empty()) return absl::FailedPreconditionError("this session has sent nothing to record");
  std::string name =
      absl::StrFormat("%s-%s-%s%s", absl::FormatTime("%Y%m%dT%H%M%E3SZ", absl::Now(), absl::UTCTimeZone()),
                      session.id(), reason, kExtension);
  if (!writer_.Post([this, name, robot = session.robot_id(), contents = std::move(contents)] {
        Write(name, robot, contents);
      })) {
    return absl::ResourceExhaustedError("too many recordings are waiting for the disk");
  }
  return name;
}

void RecordingFolder::Write(const std::string& name, const std::string& robot_id,
                            const RecordedBytes& contents) {
  std::vector<std::string_view> parts;
  for (const auto& part : contents) parts.emplace_back(*part);
  if (const absl::Status status = WriteFileAtomically(folder_ / name, parts); !status.ok()) {
    Log(Level::kError, "recording failed", {{"robot", robot_id}, {"cause", std::string(status.message())}});
    return;
  }
  DeleteOldest(name);
  metrics_.Count(Event::kRecordingSaved);
  Log(Level::kInfo, "recording saved", {{"robot", robot_id}, {"file", name}});
}

void RecordingFolder::DeleteOldest(const std::string& newest) const {
  std::map<std::filesystem::path, size_t> sizes;  // Names start with the time, so the oldest come first.
  size_t total = 0;
  std::error_code error, ignored;
  for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    const size_t size = entry->file_size(ignored);
    if (entry->path().extension() != kExtension || ignored) continue;
    sizes[*entry] = size;
    total += size;
  }
  for (const auto& [path, size] : sizes) {
    if (total > max_bytes_ && path.filename() != newest && std::filesystem::remove(path, ignored)) {
      total -= size;
    }
  }
}

}  // namespace bearings::server
