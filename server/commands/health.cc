#include "server/commands/health.h"

#include <httplib.h>

#include <csignal>

#include "core/formats/status.h"
#include "server/address.h"

namespace bearings::server {

absl::Status RunHealth(const std::string& http) {
  constexpr time_t kPatienceSeconds = 2;
  std::signal(SIGPIPE, SIG_IGN);
  ASSIGN_OR_RETURN(const Address address, Address::Parse(http));
  // A container's health check cannot see whether `serve` was given credentials.
  for (const char* scheme : {"http://", "https://"}) {
    httplib::Client client(scheme + address.ToString());
    client.enable_server_certificate_verification(false);  // No secret is sent.
    client.set_connection_timeout(kPatienceSeconds);
    client.set_read_timeout(kPatienceSeconds);
    const httplib::Result result = client.Get("/readyz");
    if (!result) continue;
    if (result->status == 200) return absl::OkStatus();
    return absl::UnavailableError(absl::StrFormat("%s is not ready: HTTP status %d", http, result->status));
  }
  return absl::UnavailableError("no answer from " + http);
}

}  // namespace bearings::server
