#include "server/sessions/session.h"

#include "core/map/model.h"
#include "server/sessions/robot_setup.h"
#include "server/telemetry/log.h"

namespace bearings::server {

Session::Session(SessionOwner owner, ModelChoice choice, Localizer localizer, Metrics& metrics, Time now)
    : owner_(std::move(owner)),
      choice_(std::move(choice)),
      localizer_(std::move(localizer)),
      journal_(id(), owner_.robot_id, localizer_.Current(), metrics),
      last_frame_(now) {
  tracking_ = localizer_.tracking();
}

bool Session::FollowModel(const ModelRegistry& registry) {
  const uint64_t generation = registry.generation();
  if (generation == seen_generation_) return false;
  seen_generation_ = generation;

  const auto wanted = registry.Find({.name = choice_.name, .candidate = choice_.candidate});
  const auto same_map = registry.Find({choice_.name, "", model().map().info().id, choice_.candidate});
  const std::string before = model().version();
  const std::lock_guard lock(mutex_);
  if (!wanted.ok()) {
    notice_ = ModelNotice::kRemoved;
  } else if (!choice_.version.empty()) {
    notice_ = (*wanted)->version() == before ? ModelNotice::kNone : ModelNotice::kPinned;
  } else {
    notice_ =
        (*wanted)->map().info().id == model().map().info().id ? ModelNotice::kNone : ModelNotice::kOtherMap;
    if (same_map.ok() && (*same_map)->version() != before) SwitchTo(*same_map);
  }
  return model().version() != before;
}

void Session::SwitchTo(const std::shared_ptr<const Model>& version) {
  const absl::Status status = localizer_.SwitchModel(version);
  if (status.ok()) {
    Log(Level::kInfo, "model switched",
        {{"session", id()}, {"robot", robot_id()}, {"version", version->version()}});
  } else {
    notice_ = ModelNotice::kIncompatible;
    Log(Level::kWarning, "model not switched",
        {{"session", id()}, {"robot", robot_id()}, {"cause", std::string(status.message())}});
  }
}

std::pair<Answer, Change> Session::Process(const Frame& frame, int dropped, const Limits& limits, Time now) {
  const std::lock_guard lock(mutex_);
  Answer answer = ProcessWithinLimits(localizer_, frame, limits);
  tracking_ = localizer_.tracking();
  changed_.store(true, std::memory_order_relaxed);
  last_frame_ = now;
  ++frames_answered_;
  frames_dropped_ += dropped;
  const Change change = journal_.Note(frame, answer, now);
  return {std::move(answer), change};
}

absl::Status Session::Command(const char* name, absl::FunctionRef<absl::Status(Localizer&)> command) {
  const std::lock_guard lock(mutex_);
  absl::Status status = command(localizer_);
  // A pose that is refused has still made the localizer forget the old one.
  tracking_ = localizer_.tracking();
  changed_ = true;
  if (status.ok()) journal_.NoteCommand(name, localizer_.Current());
  return status;
}

void Session::Disconnect(Time now) {
  const std::lock_guard lock(mutex_);
  disconnected_at_ = now;
}

std::optional<Time> Session::disconnected_at() const {
  const std::lock_guard lock(mutex_);
  return disconnected_at_;
}

SessionSnapshot Session::Snapshot(Time now) const {
  const std::lock_guard lock(mutex_);
  return {.id = id(),
          .robot_id = owner_.robot_id,
          .identity = owner_.identity,
          .model_name = choice_.name,
          .model = localizer_.model(),
          .notice = notice_,
          .answer = localizer_.Current(),
          .connected = !disconnected_at_,
          .idle_s = std::max(0.0, ToSeconds(now - last_frame_)),
          .frames_answered = frames_answered_,
          .frames_dropped = frames_dropped_};
}

PosteriorTable Session::Table(int headings) const {
  const std::lock_guard lock(mutex_);
  return localizer_.Table(headings);
}

SavedSession Session::Save() const {
  const std::lock_guard lock(mutex_);
  return {localizer_.model()->map().info().id, localizer_.Save()};
}

}  // namespace bearings::server
