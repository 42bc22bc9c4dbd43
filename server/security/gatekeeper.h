#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/file_stamp.h"
#include "server/security/access_list.h"

namespace bearings::server {

/// What a caller showed, as a digest, so that it can be kept and checked again.
struct Proof {
  std::string token_sha256, certificate_sha256;

  /// From an HTTP or gRPC "authorization" header, "Bearer TOKEN" or "Basic" with the token as the
  /// password, and from a certificate that TLS has verified. Either may be empty.
  static Proof From(std::string_view authorization, std::string_view certificate_pem);
};

/// Says who a caller is and whether they may call. Any thread may use it.
class Gatekeeper {
 public:
  /// With an empty path there are no credentials: everyone may do everything, under an empty name.
  explicit Gatekeeper(std::filesystem::path access_file) : access_file_(std::move(access_file)) {}

  /// Reads the access list if it has changed. After an error, which is returned once, the last good
  /// list stays in force.
  absl::Status Reload();

  /// The caller's name, if they have the role or are an admin. Without `role`, any will do. A token
  /// counts before a certificate.
  absl::StatusOr<std::string> Admit(const Proof& proof, std::optional<Role> role) const;

  /// Rises when the list changes, and then those who were admitted must be checked again.
  uint64_t generation() const { return generation_; }

 private:
  using Identities = std::unordered_map<std::string, std::pair<std::string, Role>>;  ///< By digest.

  const std::filesystem::path access_file_;
  std::atomic<uint64_t> generation_ = 0;
  mutable std::mutex mutex_;
  std::optional<FileStamp> stamp_ = FileStamp{};
  Identities by_token_, by_certificate_;
};

}  // namespace bearings::server
