#include "core/formats/files.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "core/formats/status.h"

namespace bearings {
namespace {

absl::Status SystemError(const char* action, const std::filesystem::path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrFormat("cannot %s %s", action, path.string()));
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

/// Makes a rename survive a power cut, on the file systems that can.
void SyncFolder(const std::filesystem::path& folder) {
  const int handle = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (handle < 0) return;
  fsync(handle);
  close(handle);
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t max_bytes) {
  std::string bytes;
  RETURN_IF_ERROR(
      ReadFileInto(path, max_bytes, [&](size_t size) { return bytes.assign(size, '\0').data(); }));
  return bytes;
}

absl::Status ReadFileInto(const std::filesystem::path& path, size_t max_bytes,
                          absl::FunctionRef<char*(size_t)> room_for) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // A pipe must not hang us.
  if (file < 0) return SystemError("read", path);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat info = {};
  if (fstat(file, &info) != 0) return SystemError("read", path);
  if (!S_ISREG(info.st_mode)) return Invalid("cannot read %s: it is not a regular file", path.string());
  const size_t size = info.st_size;
  if (size > max_bytes) {
    return Invalid("%s has %d bytes, over the limit of %d", path.string(), size, max_bytes);
  }
  char* const bytes = room_for(size);
  for (size_t filled = 0; filled < size;) {
    const ssize_t count = read(file, bytes + filled, size - filled);
    if (count < 0 && errno != EINTR) return SystemError("read", path);
    if (count == 0) return absl::DataLossError(path.string() + " shrank while it was being read");
    if (count > 0) filled += count;
  }
  return absl::OkStatus();
}

absl::Status CheckModelMayReplace(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path extension = path.extension();
  if (!std::filesystem::is_regular_file(path, error) || extension == ".model" || extension == ".candidate" ||
      extension == ".previous") {
    return absl::OkStatus();
  }
  return Invalid("%s exists and is not named like a model, so it is left alone. Write to NAME.model.",
                 path.string());
}

absl::Status WriteFileAtomically(const std::filesystem::path& path, std::span<const std::string_view> parts) {
  // The rename would replace a device or a link such as /dev/stdout rather than write to it.
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  const std::filesystem::file_status old = std::filesystem::status(path, error);
  if (std::filesystem::exists(old) && !std::filesystem::is_regular_file(old)) {
    return Invalid("cannot write %s: it is not a regular file", path.string());
  }
  const std::filesystem::path& name = target.empty() ? path : target;
  const std::filesystem::path draft =
      name.parent_path() / absl::StrFormat(".%s.%08x.tmp", name.filename().string(), std::random_device()());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return SystemError("write", path);
  const absl::Cleanup closer = [file] { close(file); };
  absl::Cleanup remover = [&draft] { unlink(draft.c_str()); };
  if (std::filesystem::exists(old)) std::filesystem::permissions(draft, old.permissions(), error);
  for (const std::string_view part : parts) {
    if (!WriteAll(file, part)) return SystemError("write", path);
  }
  if (fsync(file) != 0 || rename(draft.c_str(), name.c_str()) != 0) return SystemError("write", path);
  std::move(remover).Cancel();
  SyncFolder(name.parent_path());
  return absl::OkStatus();
}

}  // namespace bearings
