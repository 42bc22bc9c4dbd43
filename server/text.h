#pragma once

#include <absl/status/status.h>

#include <string>
#include <string_view>

namespace bearings::server {

inline constexpr size_t kMaxNameBytes = 128;

/// A JSON string: in quotes, on one line, and with U+FFFD for bytes that are not UTF-8.
std::string Quoted(std::string_view text);

/// The text with U+FFFD for bytes that are not UTF-8, which would make a whole response unreadable.
std::string AsUtf8(std::string_view text);

/// Refuses text that is too long, has control characters or is not UTF-8. `what` names it in the error.
absl::Status CheckLabel(std::string_view text, const char* what);

/// As CheckLabel, and refuses a name that is not that of one visible file inside a folder.
absl::Status CheckFileName(std::string_view name, const char* what);

/// Unguessable bytes, as twice as many hexadecimal digits.
std::string RandomHex(size_t bytes);

}  // namespace bearings::server
