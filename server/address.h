#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace bearings::server {

/// Where to listen. Port 0 asks for any free one.
struct Address {
  std::string host;  ///< Without the brackets of an IPv6 address.
  int port = 0;

  static absl::StatusOr<Address> Parse(const std::string& host_and_port);
  std::string ToString() const;
  /// Judged from the text alone: any name but "localhost" might lead anywhere.
  bool IsLoopback() const;
};

}  // namespace bearings::server
