#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "proto/forward.h"
#include "server/backend.h"
#include "server/clock.h"
#include "server/sessions/session.h"

namespace bearings::server {

/// What one stream's requests mean: a request in, a response out. It knows nothing of the transport, and
/// one thread at a time uses it.
class Conversation {
 public:
  /// May wait for the session store.
  static absl::StatusOr<std::unique_ptr<Conversation>> Open(Backend& backend, const std::string& identity,
                                                            const v1::OpenSession& open,
                                                            v1::SessionOpened* opened);
  /// Leaves the session to be resumed, unless the robot has ended it.
  ~Conversation();

  /// `dropped` counts the frames that have been pushed out since the last answer.
  void Handle(const v1::LocalizeRequest& request, int dropped, Time now, v1::LocalizeResponse* response);

  const Session& session() const { return *session_; }
  bool ended() const { return ended_; }

 private:
  Conversation(Backend& backend, std::shared_ptr<Session> session);

  Change HandleFrame(const v1::Frame& frame, int dropped, Time now, v1::Answer* out);
  absl::Status HandleCommand(const v1::LocalizeRequest& request, v1::LocalizeResponse* response);
  void Checkpoint(Time now);
  void Record(const v1::LocalizeRequest& request, const v1::LocalizeResponse& response, Change change,
              Time now);

  Backend& backend_;
  std::shared_ptr<Session> session_;
  RegionVisitor visitor_;
  bool ended_ = false;
  std::unique_ptr<v1::OpenSession> recorded_open_;  ///< Null unless the server records.
  Time next_automatic_recording_ = Time::min();
};

/// Saves a recording that somebody has asked for, and returns its name.
absl::StatusOr<std::string> SaveRecording(Backend& backend, Session& session);

/// Answers a single image from no knowledge.
absl::Status Locate(Backend& backend, const v1::LocateRequest& request, v1::LocateResponse* response);

}  // namespace bearings::server
