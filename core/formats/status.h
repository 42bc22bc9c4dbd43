#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_format.h>

#include <utility>

namespace bearings {

/// An error in what a user gave us. The message names the cause and, where there is one, the way out.
template <typename... Args>
absl::Status Invalid(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

/// The same error, with "context: " in front of its message.
inline absl::Status WithContext(const absl::Status& status, const std::string& context) {
  return status.ok() ? status : absl::Status(status.code(), context + ": " + std::string(status.message()));
}

}  // namespace bearings

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status status_ = (expression); !status_.ok()) return status_; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define BEARINGS_JOIN_INNER(a, b) a##b
#define BEARINGS_JOIN(a, b) BEARINGS_JOIN_INNER(a, b)
#define ASSIGN_OR_RETURN(target, ...)                                                           \
  auto BEARINGS_JOIN(result_, __LINE__) = (__VA_ARGS__);                                        \
  if (!BEARINGS_JOIN(result_, __LINE__).ok()) return BEARINGS_JOIN(result_, __LINE__).status(); \
  target = *std::move(BEARINGS_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
