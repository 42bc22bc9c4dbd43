#include "server/address.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>

#include "core/formats/status.h"

namespace bearings::server {

absl::StatusOr<Address> Address::Parse(const std::string& host_and_port) {
  const size_t colon = host_and_port.rfind(':');
  Address address{host_and_port.substr(0, colon)};
  if (colon == std::string::npos || address.host.empty() ||
      !absl::SimpleAtoi(host_and_port.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > UINT16_MAX) {
    return Invalid("'%s' is not HOST:PORT, such as 127.0.0.1:50051", host_and_port);
  }
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
  }
  return address;
}

std::string Address::ToString() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return absl::StrFormat("%s:%d", ipv6 ? "[" + host + "]" : host, port);
}

bool Address::IsLoopback() const {
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "::1";
}

}  // namespace bearings::server
