#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/sessions/robot_setup.h"
#include "server/sessions/session.h"
#include "server/sessions/session_store.h"

namespace bearings::server {

/// See OpenSession in the API.
struct SessionRequest {
  std::string identity, robot_id, resume_token;
  ModelChoice model;
  RobotSetup setup;
  std::optional<Prior> prior;
  std::string recorded_belief;
};

struct OpenedSession {
  std::shared_ptr<Session> session;
  LocalizerOptions options;  ///< As resolved for its model.
  bool resumed = false;
};

/// The sessions of this replica, with or without a stream. Any thread may call it. Open and Sync may wait
/// for the store; nothing that a frame needs does.
class SessionTable {
 public:
  /// `store` may be null. All of the arguments outlive the table.
  SessionTable(const ModelRegistry& models, const Limits& limits, Metrics& metrics, SessionStore* store);

  absl::StatusOr<OpenedSession> Open(const SessionRequest& request, Time now);
  /// Forgets a session for good.
  void End(const std::shared_ptr<Session>& session);

  /// Ends the sessions that have waited too long for a stream.
  void Expire(Time now);
  /// Saves the sessions that have changed, and shuts out those that another replica has claimed.
  void Sync(Time now);

  std::vector<std::shared_ptr<Session>> All() const;
  /// In the order of their robot ids.
  std::vector<SessionSnapshot> Snapshots(Time now) const;
  /// Nothing without a store.
  std::optional<bool> store_up() const;

 private:
  /// What is left of a session that a robot wants back.
  struct Past {
    SavedSession saved;
    uint64_t epoch = 0;
    std::shared_ptr<const Model> model;  ///< If this replica has the session.
  };

  std::optional<Past> Recall(const std::string& key, Time now);
  absl::StatusOr<std::shared_ptr<const Model>> ChooseModel(ModelChoice choice,
                                                           const std::optional<Past>& past) const;
  /// Holds room for a session, or returns false if it will take the place of one that is here.
  absl::StatusOr<bool> Reserve(const SessionOwner& owner);
  /// Takes the session from whichever replica has it, and returns the epoch to save it under.
  uint64_t Claim(const std::string& key, uint64_t known_epoch);
  void Insert(const std::shared_ptr<Session>& session, bool reserved);
  absl::Status MakeRoomLocked(const std::string& identity);
  bool RemoveLocked(const Session& session);
  absl::Status SaveBatch(std::span<const std::shared_ptr<Session>> sessions);
  void NoteStoreStatus(const absl::Status& status);

  const ModelRegistry& models_;
  const Limits& limits_;
  Metrics& metrics_;
  SessionStore* const store_;
  std::atomic<bool> store_up_ = true;

  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Session>> sessions_;  ///< By SessionOwner::Key.
  std::unordered_map<std::string, int> count_by_identity_;
  int reserved_ = 0;                     ///< Sessions that have room but are not yet inserted.
  std::vector<StoredSession> to_erase_;  ///< At the next Sync.

  std::mutex sync_mutex_;
  Time next_full_sync_ = Time::min();
};

}  // namespace bearings::server
