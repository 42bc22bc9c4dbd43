#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace bearings::server {

/// Differs whenever a file has been replaced, written to, or given other permissions.
using FileStamp = std::array<int64_t, 4>;

/// Follows links. Nothing if there is no such file.
inline std::optional<FileStamp> StampOf(const std::filesystem::path& path) {
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return FileStamp{static_cast<int64_t>(info.st_ino), info.st_size, info.st_ctim.tv_sec,
                   info.st_ctim.tv_nsec};
}

}  // namespace bearings::server
