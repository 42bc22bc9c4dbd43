#include "server/rpc/edge.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/server_context.h>

#include "core/formats/status.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"
#include "server/text.h"

namespace bearings::server {
namespace {

std::string_view View(const grpc::string_ref& text) { return {text.data(), text.size()}; }

Proof ProofOf(const grpc::ServerContext& context) {
  const auto header = context.client_metadata().find("authorization");
  const std::shared_ptr<const grpc::AuthContext> peer = context.auth_context();
  std::vector<grpc::string_ref> certificates;
  if (peer) certificates = peer->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
  return Proof::From(header == context.client_metadata().end() ? "" : View(header->second),
                     certificates.empty() ? "" : View(certificates.front()));
}

}  // namespace

absl::Status ServerIsStopping() { return absl::UnavailableError("the server is stopping"); }

absl::StatusOr<Caller> Admit(Backend& backend, const grpc::ServerContext& context, std::optional<Role> role) {
  if (backend.phase != Phase::kServing) return ServerIsStopping();
  Caller caller{ProofOf(context)};
  ASSIGN_OR_RETURN(caller.identity, backend.gatekeeper.Admit(caller.proof, role));
  return caller;
}

grpc::Status Conclude(Backend& backend, const grpc::ServerContext& context, const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  constexpr size_t kMaxMessageLength = 2000;  // It travels in a header, where clients take 8 KB.
  const std::string cause = AsUtf8(std::string(status.message().substr(0, kMaxMessageLength)));
  if (!absl::IsUnavailable(status)) {
    const bool denied = absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
    backend.metrics.Count(denied ? Event::kAccessDenied : Event::kCallRefused);
    Log(Level::kWarning, denied ? "access denied" : "call refused",
        {{"peer", context.peer()}, {"cause", cause}});
  }
  return {static_cast<grpc::StatusCode>(status.code()), cause};  // The two share their numbers.
}

grpc::Status Serve(Backend& backend, const grpc::ServerContext& context, std::optional<Role> role,
                   absl::FunctionRef<absl::Status(const Caller&)> body) {
  const absl::StatusOr<Caller> caller = Admit(backend, context, role);
  return Conclude(backend, context, caller.ok() ? body(*caller) : caller.status());
}

}  // namespace bearings::server
