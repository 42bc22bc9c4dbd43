#pragma once

#include <absl/status/statusor.h>
#include <gmock/gmock.h>

#include <string>

namespace bearings {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

/// Matches an error whose message holds `words`.
MATCHER_P(IsRefusedWith, words, std::string("is an error that says: ") + words) {
  *result_listener << "its status is " << StatusOf(arg);
  return !arg.ok() && std::string(StatusOf(arg).message()).find(words) != std::string::npos;
}

}  // namespace bearings
