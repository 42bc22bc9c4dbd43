#include "server/sessions/session_table.h"

#include <algorithm>

#include "core/map/model.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"
#include "server/text.h"

namespace bearings::server {
namespace {

constexpr size_t kResumeTokenBytes = 24;
constexpr size_t kSessionsPerSave = 256;

}  // namespace

SessionTable::SessionTable(const ModelRegistry& models, const Limits& limits, Metrics& metrics,
                           SessionStore* store)
    : models_(models), limits_(limits), metrics_(metrics), store_(store) {}

absl::StatusOr<OpenedSession> SessionTable::Open(const SessionRequest& request, Time now) {
  RETURN_IF_ERROR(CheckLabel(request.robot_id, "the robot id"));
  SessionOwner owner{request.identity, request.robot_id, request.resume_token};
  const std::optional<Past> past =
      owner.token.size() == 2 * kResumeTokenBytes ? Recall(owner.Key(), now) : std::nullopt;

  ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, ChooseModel(request.model, past));
  ASSIGN_OR_RETURN(LocalizerOptions options, ResolveSetup(request.setup, *model, limits_));
  ASSIGN_OR_RETURN(Localizer localizer, Localizer::Create(model, options));
  const bool resumed = past && localizer.Restore(past->saved.belief).ok();
  if (resumed) {
    localizer.RequireConfirmation();
  } else if (!request.recorded_belief.empty()) {
    RETURN_IF_ERROR(WithContext(localizer.Restore(request.recorded_belief), "recorded_belief"));
  } else if (request.prior) {
    RETURN_IF_ERROR(localizer.SetPose(*request.prior));
  }
  if (!past) owner.token = RandomHex(kResumeTokenBytes);
  ASSIGN_OR_RETURN(const bool reserved, Reserve(owner));

  // A claim shuts out the session's last owner, so nothing may be refused from here on.
  if (past) owner.epoch = Claim(owner.Key(), past->epoch);
  auto session = std::make_shared<Session>(owner, request.model, std::move(localizer), metrics_, now);
  Insert(session, reserved);
  metrics_.Count(resumed ? Event::kSessionResumed : Event::kSessionOpened);
  Log(Level::kInfo, resumed ? "session resumed" : "session opened",
      {{"session", session->id()},
       {"robot", owner.robot_id},
       {"identity", owner.identity},
       {"model", request.model.name},
       {"version", model->version()}});
  return OpenedSession{std::move(session), std::move(options), resumed};
}

std::optional<SessionTable::Past> SessionTable::Recall(const std::string& key, Time now) {
  std::shared_ptr<Session> local;
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = sessions_.find(key); found != sessions_.end()) local = found->second;
  }
  std::optional<Past> past;
  if (local) past = Past{local->Save(), local->owner().epoch, local->Snapshot(now).model};
  if (!store_ || !store_up_) return past;

  auto stored = store_->Peek(key);
  if (!stored.ok()) NoteStoreStatus(stored.status());
  if (!stored.ok() || !*stored) return past;
  const uint64_t epoch = (*stored)->epoch;
  // Our own copy is the fresher, unless the robot has been on another replica since.
  if (!past || epoch > past->epoch) {
    auto saved = SavedSession::Parse(std::move((*stored)->state));
    if (saved.ok()) past = Past{*std::move(saved), epoch, past ? past->model : nullptr};
  }
  if (past) past->epoch = std::max(past->epoch, epoch);
  return past;
}

uint64_t SessionTable::Claim(const std::string& key, uint64_t known_epoch) {
  if (!store_ || !store_up_) return known_epoch;
  const auto stored = store_->Claim(key);
  if (!stored.ok()) NoteStoreStatus(stored.status());
  return stored.ok() && *stored ? std::max(known_epoch, (*stored)->epoch) : known_epoch;
}

absl::StatusOr<std::shared_ptr<const Model>> SessionTable::ChooseModel(
    ModelChoice choice, const std::optional<Past>& past) const {
  if (past && choice.map_id.empty()) choice.map_id = past->saved.map_id;
  auto model = models_.Find(choice);
  // A dropped link must not cost a robot the version that an unbroken one would have kept.
  if (!model.ok() && past && past->model && Satisfies(*past->model, choice)) return past->model;
  return model;
}

absl::StatusOr<bool> SessionTable::Reserve(const SessionOwner& owner) {
  const std::lock_guard lock(mutex_);
  if (sessions_.contains(owner.Key())) return false;
  RETURN_IF_ERROR(MakeRoomLocked(owner.identity));
  ++reserved_;
  ++count_by_identity_[owner.identity];
  return true;
}

void SessionTable::Insert(const std::shared_ptr<Session>& session, bool reserved) {
  const SessionOwner& owner = session->owner();
  const std::lock_guard lock(mutex_);
  if (reserved) {
    --reserved_;
    --count_by_identity_[owner.identity];
  }
  if (const auto old = sessions_.find(owner.Key()); old != sessions_.end()) {
    std::exchange(old->second, session)->ShutOut();
    return;
  }
  sessions_[owner.Key()] = session;
  ++count_by_identity_[owner.identity];
}

absl::Status SessionTable::MakeRoomLocked(const std::string& identity) {
  const bool identity_full =
      !identity.empty() && count_by_identity_[identity] >= limits_.sessions_per_identity;
  if (!identity_full && std::ssize(sessions_) + reserved_ < limits_.sessions) return absl::OkStatus();

  // A robot that keeps restarting must not lock itself out with the sessions that it has left behind.
  std::shared_ptr<Session> oldest;
  Time oldest_time = Time::max();
  for (const auto& [key, session] : sessions_) {
    if (session->owner().identity != identity) continue;
    if (const std::optional<Time> since = session->disconnected_at(); since && *since < oldest_time) {
      oldest = session;
      oldest_time = *since;
    }
  }
  if (oldest && RemoveLocked(*oldest)) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      identity_full ? absl::StrFormat("%s has %d sessions, which is the limit (--max-sessions-per-identity)",
                                      Quoted(identity), limits_.sessions_per_identity)
                    : absl::StrFormat("this server has %d sessions, which is its limit (--max-sessions)",
                                      limits_.sessions));
}

bool SessionTable::RemoveLocked(const Session& session) {
  const auto found = sessions_.find(session.owner().Key());
  if (found == sessions_.end() || found->second.get() != &session) return false;
  --count_by_identity_[session.owner().identity];
  sessions_.erase(found);
  return true;
}

void SessionTable::End(const std::shared_ptr<Session>& session) {
  const std::lock_guard lock(mutex_);
  if (RemoveLocked(*session) && store_) to_erase_.push_back({session->owner().Key(), session->owner().epoch});
}

void SessionTable::Expire(Time now) {
  for (const std::shared_ptr<Session>& session : All()) {
    const std::optional<Time> since = session->disconnected_at();
    if (!since || ToSeconds(now - *since) < limits_.idle_s) continue;
    End(session);
    metrics_.Count(Event::kSessionExpired);
    Log(Level::kInfo, "session expired", {{"session", session->id()}, {"robot", session->robot_id()}});
  }
}

void SessionTable::Sync(Time now) {
  if (!store_) return;
  const std::lock_guard sync_lock(sync_mutex_);
  std::vector<StoredSession> erased;
  {
    const std::lock_guard lock(mutex_);
    erased.swap(to_erase_);
  }
  // Unchanged sessions are saved too before their keys expire, and after the store may have lost them.
  const bool everything = !store_up_ || now >= next_full_sync_;
  if (everything) next_full_sync_ = now + ToDuration(std::min(limits_.idle_s / 3, 30.0));
  std::vector<std::shared_ptr<Session>> due = All();
  std::erase_if(due, [&](const auto& session) { return !session->TakeChanged() && !everything; });

  absl::Status status = store_->Save(erased, limits_.idle_s).status();
  for (size_t first = 0; first < due.size() && status.ok(); first += kSessionsPerSave) {
    status = SaveBatch(std::span(due).subspan(first, std::min(kSessionsPerSave, due.size() - first)));
  }
  NoteStoreStatus(status);
}

absl::Status SessionTable::SaveBatch(std::span<const std::shared_ptr<Session>> sessions) {
  std::vector<StoredSession> batch;
  for (const std::shared_ptr<Session>& session : sessions) {
    batch.push_back({session->owner().Key(), session->owner().epoch, session->Save().Serialize()});
  }
  ASSIGN_OR_RETURN(const std::vector<bool> ours, store_->Save(batch, limits_.idle_s));
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < sessions.size(); ++i) {
    if (!ours[i] && RemoveLocked(*sessions[i])) sessions[i]->ShutOut();
  }
  return absl::OkStatus();
}

void SessionTable::NoteStoreStatus(const absl::Status& status) {
  if (store_up_.exchange(status.ok()) == status.ok()) return;
  if (status.ok()) {
    Log(Level::kInfo, "session store up");
  } else {
    Log(Level::kError, "session store down", {{"cause", std::string(status.message())}});
  }
}

std::vector<std::shared_ptr<Session>> SessionTable::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Session>> all;
  all.reserve(sessions_.size());
  for (const auto& [key, session] : sessions_) all.push_back(session);
  return all;
}

std::vector<SessionSnapshot> SessionTable::Snapshots(Time now) const {
  std::vector<SessionSnapshot> snapshots;
  for (const std::shared_ptr<Session>& session : All()) snapshots.push_back(session->Snapshot(now));
  std::ranges::sort(snapshots, {}, [](const SessionSnapshot& s) { return std::tie(s.robot_id, s.id); });
  return snapshots;
}

std::optional<bool> SessionTable::store_up() const {
  return store_ ? std::optional(store_up_.load()) : std::nullopt;
}

}  // namespace bearings::server
