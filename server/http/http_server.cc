#include "server/http/http_server.h"

#include <absl/strings/str_format.h>
#include <httplib.h>

#include "server/security/gatekeeper.h"

namespace bearings::server {
namespace {

constexpr int kThreads = 8;
/// A connection holds a thread, and stopping waits for it.
constexpr time_t kPatienceSeconds = 1;

/// At each handshake, so that a renewed certificate needs no restart.
int LoadCertificate(SSL* connection, void* folder) {
  const auto& path = *static_cast<const std::filesystem::path*>(folder);
  return SSL_use_certificate_chain_file(connection, (path / kServerCertificateFile).c_str()) == 1 &&
         SSL_use_PrivateKey_file(connection, (path / kServerKeyFile).c_str(), SSL_FILETYPE_PEM) == 1;
}

bool NamesLoopback(const std::string& host) {
  const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
  const absl::StatusOr<Address> address = Address::Parse(has_port ? host : host + ":80");
  return address.ok() && address->IsLoopback();
}

/// `local_only` is for a port that nothing but loopback protects. Any web site could have a browser on this
/// machine read it, by pointing a name of its own at 127.0.0.1.
HttpReply Reply(const Route& route, const Gatekeeper& gatekeeper, bool local_only,
                const httplib::Request& request) {
  if (route.open_to_all) return route.reply(request.params);
  if (local_only && request.has_header("Host") && !NamesLoopback(request.get_header_value("Host"))) {
    return {.body = "without --credentials, this port answers only to localhost or a loopback address\n",
            .status = 403};
  }
  const absl::Status admitted =
      gatekeeper.Admit(Proof::From(request.get_header_value("Authorization"), ""), Role::kViewer).status();
  if (admitted.ok()) return route.reply(request.params);
  return {.body = std::string(admitted.message()) + "\n",
          .status = absl::IsUnauthenticated(admitted) ? 401 : 403};
}

}  // namespace

HttpServer::HttpServer() = default;

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              const std::filesystem::path& credentials,
                                                              const Gatekeeper& gatekeeper,
                                                              const std::vector<Route>& routes) {
  std::unique_ptr<HttpServer> result(new HttpServer);
  result->credentials_ = credentials;
  if (credentials.empty()) {
    result->server_ = std::make_unique<httplib::Server>();
  } else {
    result->server_ = std::make_unique<httplib::SSLServer>([&](SSL_CTX& context) {
      SSL_CTX_set_cert_cb(&context, LoadCertificate, &result->credentials_);
      return SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION) == 1;
    });
  }
  httplib::Server& server = *result->server_;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // One request a connection, or a few pages that poll would hold every thread and starve the probes.
  server.set_keep_alive_max_count(1)
      .set_keep_alive_timeout(kPatienceSeconds)
      .set_read_timeout(kPatienceSeconds)
      .set_payload_max_length(0);
  server.set_socket_options([](socket_t socket) {  // The default lets a second server share the port.
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers({{"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"},
                              {"Content-Security-Policy", "frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"}});
  // Before routing, which would read a request's body first.
  server.set_pre_routing_handler(
      [routes, &gatekeeper, local_only = credentials.empty() && address.IsLoopback()](
          const httplib::Request& request, httplib::Response& response) {
        const auto route = std::ranges::find(routes, request.path, &Route::path);
        const bool found = route != routes.end() && (request.method == "GET" || request.method == "HEAD");
        const HttpReply reply = found ? Reply(*route, gatekeeper, local_only, request)
                                      : HttpReply{.body = "not found\n", .status = 404};
        response.status = reply.status;
        if (reply.status == 401) response.set_header("WWW-Authenticate", R"(Basic realm="Bearings")");
        response.set_content(reply.body, reply.content_type);
        return httplib::Server::HandlerResponse::Handled;
      });

  Address bound = address;
  if (address.port == 0) bound.port = server.bind_to_any_port(address.host);
  if (address.port == 0 ? bound.port < 0 : !server.bind_to_port(address.host, address.port)) {
    return absl::UnavailableError(absl::StrFormat(
        "cannot listen on %s: the port is in use, or the address is not one of this machine's",
        address.ToString()));
  }
  result->url_ = (credentials.empty() ? "http://" : "https://") + bound.ToString();
  result->thread_ = std::thread([&server] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::yield();  // Until then, stop() would be ignored.
  return result;
}

HttpServer::~HttpServer() {
  if (!thread_.joinable()) return;
  server_->stop();
  thread_.join();
}

}  // namespace bearings::server
