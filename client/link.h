#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "proto/forward.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

namespace bearings::client {

/// One connection to one server, with a blocking function for each call of the API. Copies share the
/// connection, and any thread may use them.
class Link {
 public:
  /// Connects at the first call. `credentials` is as in RobotOptions.
  static absl::StatusOr<Link> Create(const std::string& address, const std::filesystem::path& credentials);

  absl::Status Locate(const v1::LocateRequest& request, v1::LocateResponse* response) const;

  absl::Status ListModels(v1::ListModelsResponse* response) const;
  absl::Status GetModel(const v1::GetModelRequest& request, v1::GetModelResponse* response) const;
  absl::Status PushModel(const std::string& name, bool candidate, std::string_view bytes,
                         v1::ModelInfo* info) const;
  absl::StatusOr<std::string> PullModel(const std::string& name, const std::string& version) const;
  absl::Status ActivateModel(const std::string& name, const std::string& version) const;
  absl::Status RemoveModel(const std::string& name, bool candidate_only) const;

  absl::Status ListSessions(v1::ListSessionsResponse* response) const;
  absl::StatusOr<std::string> SaveRecording(const std::string& session_id) const;

  // For those who make calls of their own.
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  std::unique_ptr<grpc::ClientContext> NewContext() const;
  /// Names the server in errors that come from the link rather than from the server.
  absl::Status Explain(const grpc::Status& status) const;

 private:
  Link() = default;
  /// For calls that should be quick: they fail after a minute.
  std::unique_ptr<grpc::ClientContext> NewTimedContext() const;

  std::string address_, token_;
  bool secure_ = false;
  std::shared_ptr<grpc::Channel> channel_;
};

/// One Localize stream. One thread may read while another writes, and any may cancel.
class Stream {
 public:
  explicit Stream(Link link);
  ~Stream();

  /// Connects, and opens a session.
  absl::Status Open(const v1::OpenSession& open, v1::SessionOpened* opened);
  /// False once the stream has ended; Read then says why.
  bool Write(const v1::LocalizeRequest& request);
  absl::Status Read(v1::LocalizeResponse* response);
  /// A write, and then a read.
  absl::Status Exchange(const v1::LocalizeRequest& request, v1::LocalizeResponse* response);
  /// Ends the session for good.
  absl::Status End();
  void Cancel();

 private:
  struct Call;
  Link link_;
  std::unique_ptr<Call> call_;
};

}  // namespace bearings::client
