#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "server/address.h"

namespace httplib {
class Server;
}

namespace bearings::server {

class Gatekeeper;

struct HttpReply {
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  int status = 200;
};

/// A page that answers GET.
struct Route {
  std::string path;
  /// Called on one of the port's own threads, with the parameters of the query.
  std::function<HttpReply(const std::multimap<std::string, std::string>&)> reply;
  bool open_to_all = false;  ///< Otherwise it needs the viewer role.
};

/// The read-only HTTP port. It stops when it is destroyed.
class HttpServer {
 public:
  /// With a folder of credentials it speaks HTTPS, with the gRPC port's certificate.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           const std::filesystem::path& credentials,
                                                           const Gatekeeper& gatekeeper,
                                                           const std::vector<Route>& routes);
  ~HttpServer();

  /// Such as "http://127.0.0.1:8080".
  const std::string& url() const { return url_; }

 private:
  HttpServer();

  std::filesystem::path credentials_;
  std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
  std::string url_;
};

}  // namespace bearings::server
