#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>

#include "server/address.h"
#include "server/backend.h"
#include "server/clock.h"

namespace bearings::server {

struct RpcOptions {
  Address address;
  std::filesystem::path credentials;  ///< The server's folder of them. Without one there is no TLS.
  int threads = 1;
};

/// The gRPC port.
class RpcServer {
 public:
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(const RpcOptions& options, Backend& backend);
  ~RpcServer();

  int port() const;
  /// Waits for calls to end, and cancels those that are left after `patience`.
  void Stop(Clock::duration patience);

 private:
  struct Parts;
  RpcServer();
  std::unique_ptr<Parts> parts_;
};

}  // namespace bearings::server
