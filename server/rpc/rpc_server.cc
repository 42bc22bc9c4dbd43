#include "server/rpc/rpc_server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "core/formats/files.h"
#include "core/formats/status.h"
#include "proto/convert.h"
#include "server/rpc/operator_services.h"
#include "server/rpc/robot_service.h"
#include "server/rpc/worker.h"
#include "server/security/access_list.h"
#include "server/security/certificates.h"
#include "server/telemetry/log.h"

namespace bearings::server {
namespace {

constexpr int kOpeningThreads = 4;
constexpr int kBlockingCalls = 64;
constexpr unsigned kCertificateReloadSeconds = 1;
/// For gRPC's own buffers on each session's connection.
constexpr size_t kConnectionBytes = 128 << 10;

void ForwardLog(gpr_log_func_args* line) {
  Log(line->severity == GPR_LOG_SEVERITY_ERROR ? Level::kWarning : Level::kInfo, "grpc",
      {{"message", line->message}});
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(const std::filesystem::path& folder) {
  if (folder.empty()) return grpc::InsecureServerCredentials();
  // gRPC would start with bad files, and fail every handshake.
  RETURN_IF_ERROR(ReadKeyPair(folder / kServerCertificateFile, folder / kServerKeyFile).status());
  ASSIGN_OR_RETURN(const std::string authority, ReadFile(folder / kAuthorityFile, kMaxPemBytes));
  if (CertificateSha256(authority).empty()) {
    return Invalid("%s is not a PEM certificate", (folder / kAuthorityFile).string());
  }
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          folder / kServerKeyFile, folder / kServerCertificateFile, folder / kAuthorityFile,
          kCertificateReloadSeconds));
  options.watch_identity_key_cert_pairs();
  options.watch_root_certs();
  options.set_cert_request_type(GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  return grpc::experimental::TlsServerCredentials(options);
}

void Configure(grpc::ServerBuilder& builder, const Limits& limits) {
  // Room for a piece of a model, and for a frame that is a little over its limit to fail alone.
  builder.SetMaxReceiveMessageSize(std::max(limits.frame_bytes, kChunkBytes) +
                                   (kMaxMessageBytes - kMaxImageBytes));
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // A second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // A dead link is noticed in 10 s, and a robot may ping as often as it likes.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 5000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10'000);
  // A fixed window: probing for the best one costs a ping for every few frames.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  // Images are compressed already, and a small compressed message can unpack to gigabytes.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  // Messages that are still arriving, perhaps from a caller who will be refused, are in gRPC's hands.
  const size_t arriving_bytes = limits.waiting_bytes + limits.sessions * kConnectionBytes;
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(arriving_bytes).SetMaxThreads(kBlockingCalls));
}

}  // namespace

/// In the order that they must outlive each other.
struct RpcServer::Parts {
  RobotService robots;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<TaskQueue> openers;
  std::vector<std::unique_ptr<Worker>> workers;
  int port = 0;
};

RpcServer::RpcServer() : parts_(std::make_unique<Parts>()) {}

RpcServer::~RpcServer() { Stop({}); }

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(const RpcOptions& options, Backend& backend) {
  gpr_set_log_function(ForwardLog);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  ASSIGN_OR_RETURN(const auto credentials, Credentials(options.credentials));
  std::unique_ptr<RpcServer> result(new RpcServer);
  Parts& parts = *result->parts_;

  grpc::ServerBuilder builder;
  Configure(builder, backend.limits);
  builder.AddListeningPort(options.address.ToString(), credentials, &parts.port);
  builder.RegisterService(&parts.robots);
  parts.services.push_back(MakeModelService(backend));
  parts.services.push_back(MakeFleetService(backend));
  parts.services.push_back(MakeHealthService(backend));
  for (const auto& service : parts.services) builder.RegisterService(service.get());
  parts.openers = std::make_unique<TaskQueue>(kOpeningThreads, backend.limits.sessions + kOpeningThreads);
  for (int i = 0; i < options.threads; ++i) {
    parts.workers.push_back(
        std::make_unique<Worker>(backend, parts.robots, builder.AddCompletionQueue(), *parts.openers));
  }
  parts.server = builder.BuildAndStart();
  if (!parts.server) {
    return absl::UnavailableError(absl::StrFormat(
        "cannot listen on %s: the port is in use, or the address is not one of this machine's",
        options.address.ToString()));
  }
  for (const auto& worker : parts.workers) worker->Start();
  return result;
}

int RpcServer::port() const { return parts_->port; }

void RpcServer::Stop(Clock::duration patience) {
  if (parts_->server) parts_->server->Shutdown(std::chrono::system_clock::now() + patience);
  parts_->workers.clear();
}

}  // namespace bearings::server
