#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "server/backend.h"
#include "server/security/gatekeeper.h"

namespace grpc {
class ServerContext;
class Status;
}  // namespace grpc

// What every call passes on its way in and out.
namespace bearings::server {

struct Caller {
  Proof proof;
  std::string identity;
};

/// Who is calling, if they have the role and the server still takes calls.
absl::StatusOr<Caller> Admit(Backend& backend, const grpc::ServerContext& context, std::optional<Role> role);

/// The one place where our errors become gRPC's. It counts and logs them too.
grpc::Status Conclude(Backend& backend, const grpc::ServerContext& context, const absl::Status& status);

/// Both of the above, around the body of a blocking call.
grpc::Status Serve(Backend& backend, const grpc::ServerContext& context, std::optional<Role> role,
                   absl::FunctionRef<absl::Status(const Caller&)> body);

absl::Status ServerIsStopping();

}  // namespace bearings::server
