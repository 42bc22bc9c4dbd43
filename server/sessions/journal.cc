#include "server/sessions/journal.h"

#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace bearings::server {
namespace {

bool HasPose(State state) { return state == State::kLocalized || state == State::kCoasting; }

}  // namespace

Journal::Journal(std::string session_id, std::string robot_id, const Answer& first, Metrics& metrics)
    : session_id_(std::move(session_id)),
      robot_id_(std::move(robot_id)),
      metrics_(metrics),
      state_(first.state),
      jumps_(first.jumps) {}

Change Journal::Note(const Frame& frame, const Answer& answer, Time now) {
  Change change = Change::kNone;
  if (answer.jumps != jumps_) {
    change = Change::kJumped;
    metrics_.Count(Event::kPoseJumped);
    Write("pose jumped", frame, answer);
  }
  if (HasPose(state_) && !HasPose(answer.state)) {
    change = Change::kLost;
    metrics_.Count(Event::kPoseLost);
  }
  if (answer.state != state_) Write("state changed", frame, answer);
  if (answer.warnings.camera_misaligned && !misaligned_) Write("camera misaligned", frame, answer);

  if (!searching_since_ && (!HasPose(state_) || !HasPose(answer.state))) searching_since_ = now;
  if (searching_since_ && answer.state == State::kLocalized) {
    metrics_.ObserveTimeToLocalize(ToSeconds(now - *searching_since_));
    searching_since_.reset();
  }
  state_ = answer.state;
  jumps_ = answer.jumps;
  misaligned_ = answer.warnings.camera_misaligned;
  return change;
}

void Journal::NoteCommand(const char* name, const Answer& answer) {
  if (answer.state != state_) {
    Log(Level::kInfo, "state changed",
        {{"session", session_id_},
         {"robot", robot_id_},
         {"from", Name(state_)},
         {"to", Name(answer.state)},
         {"reason", name}});
  }
  state_ = answer.state;
  jumps_ = answer.jumps;
}

void Journal::Write(const char* event, const Frame& frame, const Answer& answer) const {
  const Pose2 pose = answer.estimate ? answer.estimate->map_from_robot : Pose2{NAN, NAN, NAN};
  Log(Level::kInfo, event,
      {{"session", session_id_},
       {"robot", robot_id_},
       {"from", Name(state_)},
       {"to", Name(answer.state)},
       {"reason", Name(answer.reason)},
       {"fault", Name(answer.fault)},
       {"sequence", static_cast<double>(frame.sequence)},
       {"confidence", answer.confidence},
       {"x", pose.x},
       {"y", pose.y},
       {"yaw", pose.yaw}});
}

}  // namespace bearings::server
