#include "server/commands/credentials.h"

#include <sys/stat.h>

#include <cstdio>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "server/security/access_list.h"
#include "server/security/certificates.h"
#include "server/text.h"

namespace bearings::server {
namespace {

namespace fs = std::filesystem;

constexpr int kAuthorityDays = 30 * 365;
constexpr size_t kTokenBytes = 32;

/// Everything is made before anything is written, so that a mistake in one name changes nothing.
using Files = std::vector<std::pair<fs::path, std::string>>;

absl::StatusOr<KeyPair> FindOrMakeAuthority(const fs::path& site, Files& files) {
  const fs::path certificate = site / "authority" / kAuthorityFile, key = site / "authority" / "ca.key";
  if (fs::exists(site / "server") || fs::exists(key)) return ReadKeyPair(certificate, key);
  ASSIGN_OR_RETURN(KeyPair authority, MakeAuthority(kAuthorityDays));
  files.insert(files.end(), {{certificate, authority.certificate},
                             {key, authority.key},
                             {site / "server" / kAuthorityFile, authority.certificate}});
  return authority;
}

absl::Status AddServer(const CredentialsOptions& options, const KeyPair& authority, Files& files) {
  std::vector<std::string> hosts = options.hosts;
  hosts.insert(hosts.end(), {"localhost", "127.0.0.1", "::1"});
  ASSIGN_OR_RETURN(const KeyPair server, IssueForServer(authority, hosts, options.days));
  files.insert(files.end(), {{options.folder / "server" / kServerKeyFile, server.key},
                             {options.folder / "server" / kServerCertificateFile, server.certificate}});
  return absl::OkStatus();
}

absl::Status AddClient(const CredentialsOptions& options, const KeyPair& authority, const std::string& name,
                       Role role, AccessList& list, Files& files) {
  RETURN_IF_ERROR(CheckFileName(name, "the name"));
  if (list.contains(name)) {
    return Invalid("%s has credentials already. To replace them, add --revoke %s", Quoted(name), name);
  }
  ASSIGN_OR_RETURN(const KeyPair client, IssueForClient(authority, name, options.days));
  const std::string token = RandomHex(kTokenBytes);
  list[name] = {role, Sha256(token), CertificateSha256(client.certificate)};
  const fs::path folder = options.folder / "clients" / name;
  files.insert(files.end(), {{folder / kAuthorityFile, authority.certificate},
                             {folder / "client.pem", client.certificate},
                             {folder / "client.key", client.key},
                             {folder / "token", token + "\n"}});
  return absl::OkStatus();
}

absl::Status Write(const Files& files) {
  for (const auto& [path, contents] : files) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    RETURN_IF_ERROR(WriteFileAtomically(path, contents));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunCredentials(const CredentialsOptions& options) {
  umask(S_IRWXG | S_IRWXO);
  const fs::path server = options.folder / "server";
  Files files;
  ASSIGN_OR_RETURN(const KeyPair authority, FindOrMakeAuthority(options.folder, files));
  if (!options.hosts.empty() || !fs::exists(server / kServerCertificateFile)) {
    RETURN_IF_ERROR(AddServer(options, authority, files));
  }

  AccessList list;
  if (fs::exists(server / kAccessFile)) {
    ASSIGN_OR_RETURN(list, ReadAccessList(server / kAccessFile));
  }
  for (const std::string& name : options.revoked) {
    if (list.erase(name) == 0) return Invalid("there is nobody named %s to revoke", Quoted(name));
  }
  for (const auto& [names, role] : {std::pair(&options.robots, Role::kRobot),
                                    {&options.viewers, Role::kViewer},
                                    {&options.admins, Role::kAdmin}}) {
    for (const std::string& name : *names) {
      RETURN_IF_ERROR(AddClient(options, authority, name, role, list, files));
    }
  }
  RETURN_IF_ERROR(Write(files));
  RETURN_IF_ERROR(WriteAccessList(list, server / kAccessFile));

  absl::PrintF("%-7s %s\n", "server", server.string());
  for (const auto& [name, grant] : list) {
    absl::PrintF("%-7s %s\n", Name(grant.role), (options.folder / "clients" / name).string());
  }
  return absl::OkStatus();
}

}  // namespace bearings::server
