#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bearings::server {

/// A site's folder has authority/ (the CA's key), server/ and clients/NAME/.
struct CredentialsOptions {
  std::filesystem::path folder;
  std::vector<std::string> hosts;                    ///< The server's certificate is made for these.
  std::vector<std::string> robots, viewers, admins;  ///< Each gets a new token and certificate.
  std::vector<std::string> revoked;
  int days = 3650;
};

/// Makes the site's authority if it has none, and then changes what the options name and nothing else.
absl::Status RunCredentials(const CredentialsOptions& options);

}  // namespace bearings::server
