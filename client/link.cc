#include "client/link.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <fstream>
#include <sstream>

#include "bearings/v1/fleet.grpc.pb.h"
#include "bearings/v1/localization.grpc.pb.h"
#include "bearings/v1/models.grpc.pb.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::client {
namespace {

/// Empty if it cannot be read.
std::string Contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

grpc::ChannelArguments Arguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);  // Or links to one server would share a socket.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);  // Despite its name, the time to connect.
  // A dead link is noticed in 8 s, and a stall of up to 6 s is ridden out.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 6000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  return arguments;
}

}  // namespace

absl::StatusOr<Link> Link::Create(const std::string& address, const std::filesystem::path& credentials) {
  Link link;
  link.address_ = address;
  link.secure_ = !credentials.empty();
  std::shared_ptr<grpc::ChannelCredentials> security = grpc::InsecureChannelCredentials();
  if (link.secure_) {
    const grpc::SslCredentialsOptions tls{Contents(credentials / "ca.pem"),
                                          Contents(credentials / "client.key"),
                                          Contents(credentials / "client.pem")};
    if (tls.pem_root_certs.empty()) return Invalid("cannot read %s", (credentials / "ca.pem").string());
    if (tls.pem_private_key.empty() != tls.pem_cert_chain.empty()) {
      return Invalid("%s needs both client.pem and client.key, or neither", credentials.string());
    }
    link.token_ = Contents(credentials / "token");
    absl::StripAsciiWhitespace(&link.token_);
    if (!std::ranges::all_of(link.token_, absl::ascii_isgraph)) {  // gRPC would abort on it.
      return Invalid("%s must hold one word of ASCII", (credentials / "token").string());
    }
    security = grpc::SslCredentials(tls);
  }
  link.channel_ = grpc::CreateCustomChannel(address, security, Arguments());
  return link;
}

std::unique_ptr<grpc::ClientContext> Link::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

std::unique_ptr<grpc::ClientContext> Link::NewTimedContext() const {
  std::unique_ptr<grpc::ClientContext> context = NewContext();
  context->set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
  return context;
}

absl::Status Link::Explain(const grpc::Status& status) const {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  if (!absl::IsUnavailable(result)) return result;
  if (secure_ && absl::StrContains(result.message(), "wrong version number")) {  // In OpenSSL's words.
    return absl::UnavailableError(absl::StrFormat(
        "the server at %s does not speak TLS: start it with --credentials, or connect without them",
        address_));
  }
  // A server that speaks TLS hangs up on plain text without a word.
  const bool hung_up = !secure_ && status.error_message().ends_with("Socket closed");
  return absl::UnavailableError(absl::StrFormat("cannot reach the server at %s: %s%s", address_,
                                                result.message(),
                                                hung_up ? " (does it need credentials?)" : ""));
}

absl::Status Link::Locate(const v1::LocateRequest& request, v1::LocateResponse* response) const {
  return Explain(v1::LocalizationService::Stub(channel_).Locate(NewTimedContext().get(), request, response));
}

absl::Status Link::ListModels(v1::ListModelsResponse* response) const {
  return Explain(v1::ModelService::Stub(channel_).ListModels(NewTimedContext().get(), {}, response));
}

absl::Status Link::GetModel(const v1::GetModelRequest& request, v1::GetModelResponse* response) const {
  return Explain(v1::ModelService::Stub(channel_).GetModel(NewTimedContext().get(), request, response));
}

absl::Status Link::PushModel(const std::string& name, bool candidate, std::string_view bytes,
                             v1::ModelInfo* info) const {
  const auto context = NewContext();
  v1::PushModelResponse response;
  const auto writer = v1::ModelService::Stub(channel_).PushModel(context.get(), &response);
  v1::PushModelRequest piece;
  piece.set_name(name);
  piece.set_candidate(candidate);
  do {
    piece.set_chunk(std::string(bytes.substr(0, kChunkBytes)));
    bytes.remove_prefix(piece.chunk().size());
  } while (writer->Write(piece) && !bytes.empty());
  writer->WritesDone();
  RETURN_IF_ERROR(Explain(writer->Finish()));
  *info = response.info();
  return absl::OkStatus();
}

absl::StatusOr<std::string> Link::PullModel(const std::string& name, const std::string& version) const {
  const auto context = NewContext();
  v1::PullModelRequest request;
  request.set_name(name);
  request.set_version(version);
  const auto reader = v1::ModelService::Stub(channel_).PullModel(context.get(), request);
  std::string bytes;
  for (v1::PullModelResponse piece; reader->Read(&piece);) bytes += piece.chunk();
  RETURN_IF_ERROR(Explain(reader->Finish()));
  return bytes;
}

absl::Status Link::ActivateModel(const std::string& name, const std::string& version) const {
  v1::ActivateModelRequest request;
  request.set_name(name);
  request.set_version(version);
  v1::ActivateModelResponse response;
  return Explain(v1::ModelService::Stub(channel_).ActivateModel(NewContext().get(), request, &response));
}

absl::Status Link::RemoveModel(const std::string& name, bool candidate_only) const {
  v1::RemoveModelRequest request;
  request.set_name(name);
  request.set_candidate_only(candidate_only);
  v1::RemoveModelResponse response;
  return Explain(v1::ModelService::Stub(channel_).RemoveModel(NewTimedContext().get(), request, &response));
}

absl::Status Link::ListSessions(v1::ListSessionsResponse* response) const {
  return Explain(v1::FleetService::Stub(channel_).ListSessions(NewTimedContext().get(), {}, response));
}

absl::StatusOr<std::string> Link::SaveRecording(const std::string& session_id) const {
  v1::SaveRecordingRequest request;
  request.set_session_id(session_id);
  v1::SaveRecordingResponse response;
  RETURN_IF_ERROR(
      Explain(v1::FleetService::Stub(channel_).SaveRecording(NewTimedContext().get(), request, &response)));
  return response.recording();
}

struct Stream::Call {
  std::unique_ptr<grpc::ClientContext> context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::LocalizeRequest, v1::LocalizeResponse>> stream;
  absl::Status end;  ///< Not OK once the stream has ended.
};

Stream::Stream(Link link) : link_(std::move(link)), call_(std::make_unique<Call>()) {
  call_->context = link_.NewContext();
}

Stream::~Stream() { Cancel(); }

absl::Status Stream::Open(const v1::OpenSession& open, v1::SessionOpened* opened) {
  call_->stream = v1::LocalizationService::Stub(link_.channel()).Localize(call_->context.get());
  v1::LocalizeRequest request;
  *request.mutable_open() = open;
  v1::LocalizeResponse response;
  RETURN_IF_ERROR(Exchange(request, &response));
  *opened = response.opened();
  return absl::OkStatus();
}

bool Stream::Write(const v1::LocalizeRequest& request) { return call_->stream->Write(request); }

absl::Status Stream::Read(v1::LocalizeResponse* response) {
  if (call_->end.ok() && !call_->stream->Read(response)) {
    call_->end = link_.Explain(call_->stream->Finish());
    if (call_->end.ok()) call_->end = absl::OutOfRangeError("the stream has ended");
  }
  return call_->end;
}

absl::Status Stream::Exchange(const v1::LocalizeRequest& request, v1::LocalizeResponse* response) {
  Write(request);
  return Read(response);
}

absl::Status Stream::End() {
  v1::LocalizeRequest request;
  request.mutable_end();
  v1::LocalizeResponse response;
  return Exchange(request, &response);
}

void Stream::Cancel() { call_->context->TryCancel(); }

}  // namespace bearings::client
