#include "server/pages/page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <openssl/sha.h>

#include <map>

namespace bearings::server {
namespace {

const std::string& Asset(const std::string& name) {
  static const std::map<std::string, std::string> kAssets = {
#include "assets.inc"
  };
  return kAssets.at(name);
}

std::string Digest(const std::string& text) {
  std::string digest(SHA256_DIGEST_LENGTH, 0);
  SHA256(reinterpret_cast<const uint8_t*>(text.data()), text.size(),
         reinterpret_cast<uint8_t*>(digest.data()));
  return "sha256-" + absl::Base64Escape(digest);
}

}  // namespace

std::string MakePage(const std::string& name, std::string_view json) {
  const std::string &style = Asset("style.css"),
                    script = Asset("common.js") + Asset("plan.js") + Asset(name + ".js");
  // In JSON a "<" is always inside a string, where it could otherwise end the element.
  const std::string data = absl::StrReplaceAll(std::string(json), {{"<", "\\u003c"}});
  return absl::StrReplaceAll(Asset("page.html"), {{"{{style}}", style},
                                                  {"{{style digest}}", Digest(style)},
                                                  {"{{script}}", script},
                                                  {"{{script digest}}", Digest(script)},
                                                  {"{{body}}", Asset(name + ".html")},
                                                  {"{{data}}", data}});
}

}  // namespace bearings::server
