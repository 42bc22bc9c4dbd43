#include "server/commands/serve.h"

#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>

#include "client/terminal/process.h"
#include "core/formats/status.h"
#include "server/background.h"
#include "server/http/fleet_page.h"
#include "server/http/monitoring.h"
#include "server/models/model_folder.h"
#include "server/rpc/rpc_server.h"
#include "server/security/gatekeeper.h"
#include "server/sessions/recording_folder.h"
#include "server/sessions/session_table.h"
#include "server/telemetry/metrics.h"

namespace bearings::server {
namespace {

constexpr auto kScanPause = std::chrono::milliseconds(500);
/// The most by which a belief is out of date when its replica is killed.
constexpr auto kSyncPause = std::chrono::milliseconds(500);

sem_t stop_requests;  ///< Posting to it is one of the few things that a signal handler may do.

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

absl::StatusOr<Address> SafeAddress(const std::string& text, const ServeOptions& options) {
  ASSIGN_OR_RETURN(Address address, Address::Parse(text));
  if (address.IsLoopback() || !options.credentials.empty() || options.insecure) return address;
  return Invalid(
      "refusing to listen on %s without TLS and authentication. Make credentials with `bearings-server "
      "credentials` and pass --credentials, or pass --insecure if everyone on the network may be an admin",
      text);
}

absl::Status PrepareRecordings(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::create_directories(folder, error)) {
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
  }
  if (!error && access(folder.c_str(), W_OK) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(error ? error.value() : errno, "cannot record to " + folder.string());
}

/// A chore that logs its failures, but not the same one over and over.
std::function<void()> Logged(const char* event, std::function<absl::Status()> chore) {
  return [event, chore = std::move(chore), last = absl::OkStatus()]() mutable {
    const absl::Status status = chore();
    if (!status.ok() && status != last) Log(Level::kError, event, {{"cause", std::string(status.message())}});
    last = status;
  };
}

/// Gives balancers time to notice, and saves the sessions before their robots go elsewhere.
void Drain(const ServeOptions& options, Backend& backend, RpcServer& rpc) {
  Log(Level::kInfo, "draining");
  backend.phase = Phase::kLeaving;
  std::this_thread::sleep_for(ToDuration(options.drain_notice_s));
  backend.sessions.Sync(Clock::now());
  backend.phase = Phase::kStopping;
  rpc.Stop(ToDuration(options.drain_s));
  Log(Level::kInfo, "stopped");
}

}  // namespace

absl::Status RunServe(const ServeOptions& options) {
  sem_init(&stop_requests, 0, 0);
  for (const int signal : {SIGTERM, SIGINT}) std::signal(signal, [](int) { sem_post(&stop_requests); });
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGHUP, SIG_IGN);  // Files are reloaded without being asked.
  terminal::AllowManyConnections();
  const Logging logging(options.log);

  ASSIGN_OR_RETURN(Address address, SafeAddress(options.listen, options));
  std::optional<Address> http_address;
  if (!options.http.empty()) {
    ASSIGN_OR_RETURN(http_address, SafeAddress(options.http, options));
  }
  Gatekeeper gatekeeper(options.credentials.empty() ? "" : options.credentials / kAccessFile);
  RETURN_IF_ERROR(gatekeeper.Reload());
  std::unique_ptr<SessionStore> store;
  if (!options.redis.url.empty()) {
    ASSIGN_OR_RETURN(store, MakeRedisStore(options.redis));
  }
  Metrics metrics;
  std::unique_ptr<RecordingFolder> recordings;
  if (!options.record.empty()) {
    RETURN_IF_ERROR(PrepareRecordings(options.record));
    recordings = std::make_unique<RecordingFolder>(options.record, options.record_bytes, metrics);
  }
  ModelRegistry models;
  ModelFolder folder(options.models, options.limits.model_bytes, models);
  RETURN_IF_ERROR(folder.Scan());
  if (models.List()->empty()) Log(Level::kWarning, "no models yet", {{"folder", options.models.string()}});
  SessionTable sessions(models, options.limits, metrics, store.get());
  sessions.Sync(Clock::now());
  Backend backend{options.limits, models, folder, sessions, gatekeeper, metrics, recordings.get()};

  const int threads = options.threads > 0 ? options.threads : UsableCores();
  ASSIGN_OR_RETURN(const auto rpc, RpcServer::Start({address, options.credentials, threads}, backend));
  address.port = rpc->port();
  std::unique_ptr<HttpServer> http;
  if (http_address) {
    std::vector<Route> routes = MonitoringRoutes(backend);
    std::ranges::move(FleetRoutes(backend, options.models), std::back_inserter(routes));
    ASSIGN_OR_RETURN(http, HttpServer::Start(*http_address, options.credentials, gatekeeper, routes));
  }
  // A thread each, so that neither a large model nor a slow Redis delays a revocation.
  const Periodic scanning(kScanPause, Logged("models not scanned", [&] { return folder.Scan(); }));
  const Periodic reloading(kScanPause, Logged("access list refused", [&] { return gatekeeper.Reload(); }));
  const Periodic syncing(kSyncPause, [&] {
    sessions.Expire(Clock::now());
    sessions.Sync(Clock::now());
  });
  const Periodic fading(std::chrono::minutes(10), [&] { backend.regions.Expire(Clock::now()); });
  Log(Level::kInfo, "serving",
      {{"address", address.ToString()},
       {"http", http ? http->url() : ""},
       {"security", options.credentials.empty() ? "none" : "tls"},
       {"threads", static_cast<double>(threads)}});

  while (sem_wait(&stop_requests) != 0) {
  }
  Drain(options, backend, *rpc);
  return absl::OkStatus();
}

}  // namespace bearings::server
