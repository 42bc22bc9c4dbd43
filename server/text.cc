#include "server/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/rand.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/formats/status.h"

namespace bearings::server {

std::string Quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string AsUtf8(std::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) return std::string(text);
  return nlohmann::json::parse(Quoted(text)).get<std::string>();
}

absl::Status CheckLabel(std::string_view text, const char* what) {
  if (text.size() > kMaxNameBytes) {
    return Invalid("%s has %d bytes, over the limit of %d", what, text.size(), kMaxNameBytes);
  }
  if (std::ranges::any_of(text, absl::ascii_iscntrl) || AsUtf8(text) != text) {
    return Invalid("%s %s must be UTF-8 text with no control characters", what, Quoted(text));
  }
  return absl::OkStatus();
}

absl::Status CheckFileName(std::string_view name, const char* what) {
  if (name.empty()) return Invalid("%s is missing", what);
  RETURN_IF_ERROR(CheckLabel(name, what));
  if (name.front() == '.' || name.find_first_of("/\\") != std::string_view::npos) {
    return Invalid("%s %s must not start with a dot or hold a slash", what, Quoted(name));
  }
  return absl::OkStatus();
}

std::string RandomHex(size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), bytes) != 1) std::abort();
  return absl::BytesToHexString(random);
}

}  // namespace bearings::server
