#include "server/security/certificates.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <memory>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "server/text.h"

namespace bearings::server {
namespace {

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(object); }
};
using Bio = std::unique_ptr<BIO, Free<BIO_free>>;
using Key = std::unique_ptr<EVP_PKEY, Free<EVP_PKEY_free>>;
using Certificate = std::unique_ptr<X509, Free<X509_free>>;
using Extensions = std::vector<std::pair<int, std::string>>;

constexpr size_t kMaxCommonNameBytes = 64;

/// Never asks for a pass phrase.
std::pair<Certificate, Key> Parse(const KeyPair& pair) {
  const Bio certificate(BIO_new_mem_buf(pair.certificate.data(), pair.certificate.size()));
  const Bio key(BIO_new_mem_buf(pair.key.data(), pair.key.size()));
  char no_phrase[] = "";
  return {Certificate(PEM_read_bio_X509(certificate.get(), nullptr, nullptr, no_phrase)),
          Key(PEM_read_bio_PrivateKey(key.get(), nullptr, nullptr, no_phrase))};
}

std::string Contents(const Bio& bio) {
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &data);
  return {data, size};
}

bool Describe(X509* certificate, const std::string& name, int days) {
  const std::unique_ptr<BIGNUM, Free<BN_free>> serial(BN_new());
  // Valid from 1970, because a robot without a clock battery wakes up then.
  return X509_set_version(certificate, X509_VERSION_3) &&
         BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
         ASN1_TIME_set(X509_getm_notBefore(certificate), 0) &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) &&
         X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_UTF8,
                                    reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
}

bool Extend(X509* certificate, X509* issuer, const Extensions& extensions) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  return std::ranges::all_of(extensions, [&](const auto& text) {
    const std::unique_ptr<X509_EXTENSION, Free<X509_EXTENSION_free>> extension(
        X509V3_EXT_conf_nid(nullptr, &context, text.first, text.second.c_str()));
    return extension && X509_add_ext(certificate, extension.get(), -1);
  });
}

/// Signs itself if there is no authority.
absl::StatusOr<KeyPair> Issue(const KeyPair* authority, const std::string& name, int days,
                              Extensions extensions) {
  const Key key(EVP_EC_gen("P-256"));
  const Certificate certificate(X509_new());
  const auto [authority_certificate, authority_key] = Parse(authority ? *authority : KeyPair{});
  X509* const issuer = authority ? authority_certificate.get() : certificate.get();
  EVP_PKEY* const signer = authority ? authority_key.get() : key.get();
  extensions.emplace_back(NID_subject_key_identifier, "hash");
  extensions.emplace_back(NID_authority_key_identifier, "keyid");
  const Bio certificate_text(BIO_new(BIO_s_mem())), key_text(BIO_new(BIO_s_mem()));
  const bool made =
      key && issuer && signer && Describe(certificate.get(), name, days) &&
      X509_set_pubkey(certificate.get(), key.get()) &&
      X509_set_issuer_name(certificate.get(), X509_get_subject_name(issuer)) &&
      Extend(certificate.get(), issuer, extensions) && X509_sign(certificate.get(), signer, EVP_sha256()) &&
      PEM_write_bio_X509(certificate_text.get(), certificate.get()) &&
      PEM_write_bio_PrivateKey(key_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  if (!made) {
    return Invalid("cannot make a certificate for %s: %s", Quoted(name),
                   ERR_error_string(ERR_peek_last_error(), nullptr));
  }
  return KeyPair{Contents(certificate_text), Contents(key_text)};
}

Extensions LeafExtensions(const char* purpose) {
  return {{NID_basic_constraints, "critical,CA:FALSE"},
          {NID_key_usage, "critical,digitalSignature"},
          {NID_ext_key_usage, purpose}};
}

absl::StatusOr<std::string> AlternativeName(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1 || inet_pton(AF_INET6, host.c_str(), &address) == 1) {
    return "IP:" + host;
  }
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '*'; };
  if (host.empty() || !std::ranges::all_of(host, allowed)) {
    return Invalid("the host %s is neither a DNS name nor an IP address. Leave out the port", Quoted(host));
  }
  return "DNS:" + host;
}

}  // namespace

absl::StatusOr<KeyPair> MakeAuthority(int days) {
  return Issue(
      nullptr, "Bearings site " + RandomHex(4), days,
      {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign"}});
}

absl::StatusOr<KeyPair> IssueForServer(const KeyPair& authority, const std::vector<std::string>& hosts,
                                       int days) {
  std::vector<std::string> names;
  for (const std::string& host : hosts) {
    ASSIGN_OR_RETURN(names.emplace_back(), AlternativeName(host));
  }
  Extensions extensions = LeafExtensions("serverAuth");
  extensions.emplace_back(NID_subject_alt_name, absl::StrJoin(names, ","));
  return Issue(&authority, "Bearings server", days, extensions);
}

absl::StatusOr<KeyPair> IssueForClient(const KeyPair& authority, const std::string& name, int days) {
  if (name.size() > kMaxCommonNameBytes) {
    return Invalid("the name %s is over a certificate's limit of %d bytes", Quoted(name),
                   kMaxCommonNameBytes);
  }
  return Issue(&authority, name, days, LeafExtensions("clientAuth"));
}

absl::StatusOr<KeyPair> ReadKeyPair(const std::filesystem::path& certificate,
                                    const std::filesystem::path& key) {
  KeyPair pair;
  ASSIGN_OR_RETURN(pair.certificate, ReadFile(certificate, kMaxPemBytes));
  ASSIGN_OR_RETURN(pair.key, ReadFile(key, kMaxPemBytes));
  const auto [parsed_certificate, parsed_key] = Parse(pair);
  if (!parsed_certificate) return Invalid("%s is not a PEM certificate", certificate.string());
  if (!parsed_key) return Invalid("%s is not a PEM private key without a pass phrase", key.string());
  if (X509_check_private_key(parsed_certificate.get(), parsed_key.get()) != 1) {
    return Invalid("%s is not the key of %s", key.string(), certificate.string());
  }
  return pair;
}

}  // namespace bearings::server
