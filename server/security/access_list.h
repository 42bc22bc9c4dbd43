#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace bearings::server {

/// A robot may localize, a viewer may watch, and both may list models. An admin may do everything.
enum class Role { kRobot, kViewer, kAdmin };

const char* Name(Role role);
absl::StatusOr<Role> ParseRole(std::string_view name);

/// What one identity may do, and the SHA-256 digests of its secrets. Either digest may be empty.
struct Grant {
  Role role = Role::kRobot;
  std::string token_sha256, certificate_sha256;
};

/// The contents of access.json: who may call, by name. It holds no secret.
using AccessList = std::map<std::string, Grant>;

absl::StatusOr<AccessList> ReadAccessList(const std::filesystem::path& path);
absl::Status WriteAccessList(const AccessList& list, const std::filesystem::path& path);

/// As 64 lower-case hexadecimal digits.
std::string Sha256(std::string_view bytes);
/// Of the first certificate's DER form, which is its usual fingerprint. Empty if there is none.
std::string CertificateSha256(std::string_view pem);

// The files of a server's credentials folder.
inline constexpr char kAccessFile[] = "access.json";
inline constexpr char kAuthorityFile[] = "ca.pem";
inline constexpr char kServerCertificateFile[] = "server.pem";
inline constexpr char kServerKeyFile[] = "server.key";

}  // namespace bearings::server
