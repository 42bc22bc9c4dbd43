#include "server/security/gatekeeper.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "core/formats/status.h"
#include "server/telemetry/log.h"
#include "server/text.h"

namespace bearings::server {

Proof Proof::From(std::string_view authorization, std::string_view certificate_pem) {
  Proof proof;
  const std::string header(authorization);
  std::string token = header.substr(header.find(' ') + 1);
  if (std::string login;
      absl::StartsWithIgnoreCase(header, "Basic ") && absl::Base64Unescape(token, &login)) {
    token = login.substr(login.find(':') + 1);
  }
  if (!token.empty()) proof.token_sha256 = Sha256(token);
  if (!certificate_pem.empty()) proof.certificate_sha256 = CertificateSha256(certificate_pem);
  return proof;
}

absl::Status Gatekeeper::Reload() {
  if (access_file_.empty()) return absl::OkStatus();
  {
    const std::optional<FileStamp> stamp = StampOf(access_file_);
    const std::lock_guard lock(mutex_);
    if (std::exchange(stamp_, stamp) == stamp) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const AccessList list, ReadAccessList(access_file_));
  Identities by_token, by_certificate;
  for (const auto& [name, grant] : list) {
    if (!grant.token_sha256.empty()) by_token[grant.token_sha256] = {name, grant.role};
    if (!grant.certificate_sha256.empty()) by_certificate[grant.certificate_sha256] = {name, grant.role};
  }
  const std::lock_guard lock(mutex_);
  by_token_.swap(by_token);
  by_certificate_.swap(by_certificate);
  ++generation_;
  Log(Level::kInfo, "access list loaded", {{"identities", static_cast<double>(list.size())}});
  return absl::OkStatus();
}

absl::StatusOr<std::string> Gatekeeper::Admit(const Proof& proof, std::optional<Role> role) const {
  if (access_file_.empty()) return "";
  const bool has_token = !proof.token_sha256.empty();
  if (!has_token && proof.certificate_sha256.empty()) {
    return absl::UnauthenticatedError("this server needs a token or a client certificate");
  }
  const std::lock_guard lock(mutex_);
  const Identities& identities = has_token ? by_token_ : by_certificate_;
  const auto found = identities.find(has_token ? proof.token_sha256 : proof.certificate_sha256);
  if (found == identities.end()) {
    return absl::UnauthenticatedError(
        absl::StrFormat("the %s is unknown or has been revoked", has_token ? "token" : "client certificate"));
  }
  const auto& [name, held] = found->second;
  if (role && held != *role && held != Role::kAdmin) {
    return absl::PermissionDeniedError(absl::StrFormat("%s has the %s role, and this needs the %s role",
                                                       Quoted(name), Name(held), Name(*role)));
  }
  return name;
}

}  // namespace bearings::server
