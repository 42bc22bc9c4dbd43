#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/belief/localizer.h"
#include "proto/model_notice.h"
#include "server/clock.h"
#include "server/limits.h"
#include "server/models/registry.h"
#include "server/sessions/journal.h"
#include "server/sessions/recorder.h"
#include "server/sessions/saved_session.h"

namespace bearings::server {

/// Whose session it is.
struct SessionOwner {
  std::string identity;  ///< Empty on a server without credentials.
  std::string robot_id;
  std::string token;   ///< The secret that resumes it.
  uint64_t epoch = 0;  ///< As in StoredSession.

  /// Holds the identity, so that nobody else's token finds the session.
  std::string Key() const { return token + ":" + identity; }
};

/// A session as it stands, for lists and pages.
struct SessionSnapshot {
  std::string id, robot_id, identity, model_name;
  std::shared_ptr<const Model> model;  ///< What the answer's indices refer to.
  ModelNotice notice = ModelNotice::kNone;
  Answer answer;
  bool connected = false;
  double idle_s = 0;
  uint64_t frames_answered = 0, frames_dropped = 0;
};

/// One robot's belief, for the life of one stream and the wait after it. Resuming makes a new Session.
class Session {
 public:
  Session(SessionOwner owner, ModelChoice choice, Localizer localizer, Metrics& metrics, Time now);

  // For the stream's thread only.

  /// Moves to a newer version of the model if there is one that it may use, and says whether it did.
  bool FollowModel(const ModelRegistry& registry);
  /// `dropped` counts the frames that this one has pushed out. Also says what the answer changed.
  std::pair<Answer, Change> Process(const Frame& frame, int dropped, const Limits& limits, Time now);
  /// Runs a command, such as a reset. `name` is for the log.
  absl::Status Command(const char* name, absl::FunctionRef<absl::Status(Localizer&)> command);
  const Model& model() const { return *localizer_.model(); }
  ModelNotice notice() const { return notice_; }
  bool tracking() const { return tracking_; }
  /// The stream has ended, and the session waits to be resumed.
  void Disconnect(Time now);

  // For any thread.

  /// A prefix of the token, too short to help guess it.
  std::string id() const { return owner_.token.substr(0, 12); }
  const std::string& robot_id() const { return owner_.robot_id; }
  const SessionOwner& owner() const { return owner_; }
  const std::string& model_name() const { return choice_.name; }
  Recorder& recorder() { return recorder_; }
  SessionSnapshot Snapshot(Time now) const;
  PosteriorTable Table(int headings) const;
  SavedSession Save() const;
  std::optional<Time> disconnected_at() const;
  /// Whether the belief has changed since the last call.
  bool TakeChanged() { return changed_.exchange(false); }

  /// Another stream has taken over, and this one must end.
  void ShutOut() { shut_out_ = true; }
  bool shut_out() const { return shut_out_; }

 private:
  void SwitchTo(const std::shared_ptr<const Model>& version);

  const SessionOwner owner_;
  const ModelChoice choice_;
  Recorder recorder_;
  uint64_t seen_generation_ = 0;
  bool tracking_ = false;
  std::atomic<bool> changed_ = true, shut_out_ = false;

  mutable std::mutex mutex_;  ///< For all below. The stream's thread alone writes, so it may read without.
  Localizer localizer_;
  Journal journal_;
  ModelNotice notice_ = ModelNotice::kNone;
  Time last_frame_;
  std::optional<Time> disconnected_at_;
  uint64_t frames_answered_ = 0, frames_dropped_ = 0;
};

}  // namespace bearings::server
