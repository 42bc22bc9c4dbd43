#include "server/security/access_list.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include <nlohmann/json.hpp>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "server/text.h"

namespace bearings::server {
namespace {

constexpr size_t kMaxAccessListBytes = 64 << 20;
constexpr int kAccessListVersion = 1;

/// Also takes the capitals and colons of `openssl x509 -fingerprint`.
std::string Digest(const nlohmann::json& entry, const char* field) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(entry.value(field, ""), {{":", ""}}));
}

absl::StatusOr<AccessList> Parse(const std::string& text) try {
  const nlohmann::json file = nlohmann::json::parse(text);
  if (const int version = file.at("format_version"); version != kAccessListVersion) {
    return Invalid("its format_version is %d, and this release reads %d", version, kAccessListVersion);
  }
  AccessList list;
  for (const auto& [name, entry] : file.at("identities").items()) {
    RETURN_IF_ERROR(CheckFileName(name, "an identity's name"));
    ASSIGN_OR_RETURN(const Role role, ParseRole(entry.at("role").get<std::string>()));
    list[name] = {role, Digest(entry, "token_sha256"), Digest(entry, "certificate_sha256")};
  }
  return list;
} catch (const nlohmann::json::exception& error) {
  return Invalid("%s", error.what());
}

}  // namespace

const char* Name(Role role) {
  if (role == Role::kRobot) return "robot";
  return role == Role::kViewer ? "viewer" : "admin";
}

absl::StatusOr<Role> ParseRole(std::string_view name) {
  for (const Role role : {Role::kRobot, Role::kViewer, Role::kAdmin}) {
    if (name == Name(role)) return role;
  }
  return Invalid("the role %s is not robot, viewer or admin", Quoted(name));
}

absl::StatusOr<AccessList> ReadAccessList(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxAccessListBytes));
  absl::StatusOr<AccessList> list = Parse(text);
  RETURN_IF_ERROR(WithContext(list.status(), path.string()));
  return list;
}

absl::Status WriteAccessList(const AccessList& list, const std::filesystem::path& path) {
  nlohmann::json identities = nlohmann::json::object();
  for (const auto& [name, grant] : list) {
    identities[name] = {{"role", Name(grant.role)},
                        {"token_sha256", grant.token_sha256},
                        {"certificate_sha256", grant.certificate_sha256}};
  }
  const nlohmann::json file = {{"format_version", kAccessListVersion}, {"identities", identities}};
  return WriteFileAtomically(path, file.dump(2) + "\n");
}

std::string Sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return absl::BytesToHexString(digest);
}

std::string CertificateSha256(std::string_view pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.data(), pem.size()), BIO_free);
  unsigned char* der = nullptr;
  long size = 0;
  if (!text || !PEM_bytes_read_bio(&der, &size, nullptr, PEM_STRING_X509, text.get(), nullptr, nullptr)) {
    return "";
  }
  std::string digest = Sha256({reinterpret_cast<const char*>(der), static_cast<size_t>(size)});
  OPENSSL_free(der);
  return digest;
}

}  // namespace bearings::server
