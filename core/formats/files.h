#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace bearings {

/// A whole file. One larger than `max_bytes` is refused before it is read. Errors name the path.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t max_bytes);

/// The same, into the memory that `room_for` gives once it is told the size.
absl::Status ReadFileInto(const std::filesystem::path& path, size_t max_bytes,
                          absl::FunctionRef<char*(size_t)> room_for);

/// Refuses to let a model take the place of a file that is not named like one, such as a manifest.
absl::Status CheckModelMayReplace(const std::filesystem::path& path);

/// Writes the parts, in order, so that a reader or a crash finds the old file or the whole new one.
absl::Status WriteFileAtomically(const std::filesystem::path& path, std::span<const std::string_view> parts);

inline absl::Status WriteFileAtomically(const std::filesystem::path& path, std::string_view contents) {
  return WriteFileAtomically(path, std::span(&contents, 1));
}

}  // namespace bearings
