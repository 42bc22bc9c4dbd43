#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bearings::server {

inline constexpr size_t kMaxPemBytes = 1 << 20;

/// A certificate and its private key, as PEM text. Keys are ECDSA P-256.
struct KeyPair {
  std::string certificate, key;
};

absl::StatusOr<KeyPair> MakeAuthority(int days);
/// `hosts` are the DNS names and IP addresses that robots will dial.
absl::StatusOr<KeyPair> IssueForServer(const KeyPair& authority, const std::vector<std::string>& hosts,
                                       int days);
absl::StatusOr<KeyPair> IssueForClient(const KeyPair& authority, const std::string& name, int days);

/// Refuses files that are not a certificate and its own key.
absl::StatusOr<KeyPair> ReadKeyPair(const std::filesystem::path& certificate,
                                    const std::filesystem::path& key);

}  // namespace bearings::server
