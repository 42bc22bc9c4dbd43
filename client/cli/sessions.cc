#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "bearings/v1/fleet.pb.h"
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::cli {
namespace {

std::string Notes(const v1::SessionInfo& session) {
  const v1::Answer& answer = session.answer();
  std::vector<std::string> notes;
  if (!session.connected()) notes.emplace_back("disconnected");
  if (answer.model_notice() != v1::MODEL_NOTICE_UNSPECIFIED) {
    notes.push_back(absl::AsciiStrToLower(v1::ModelNotice_Name(answer.model_notice())));
  }
  if (answer.camera_misaligned()) notes.emplace_back("camera misaligned");
  if (answer.odometry_invalid()) notes.emplace_back("odometry invalid");
  if (answer.has_advice()) notes.push_back(AdviceText(answer));
  return absl::StrJoin(notes, ", ");
}

std::vector<std::string> Row(const v1::SessionInfo& session) {
  const v1::Answer& answer = session.answer();
  const v1::Pose& pose = answer.estimate().map_from_robot();
  return {session.robot_id(),
          session.session_id(),
          session.identity(),
          answer.model().name() + "@" + answer.model().version(),
          Name(FromProto(answer).state),
          answer.has_estimate() ? absl::StrFormat("%.2f %.2f %.0f°", pose.x(), pose.y(), Degrees(pose.yaw()))
                                : "",
          absl::StrFormat("%.3f", answer.confidence()),
          absl::StrFormat("%d/%d", session.frames_answered(), session.frames_dropped()),
          absl::StrFormat("%.1f s", session.idle_s()),
          Notes(session)};
}

}  // namespace

absl::Status ListSessions(const SessionsOptions& options) {
  v1::ListSessionsResponse all;
  for (size_t i = 0; i < options.servers.addresses.size(); ++i) {
    ASSIGN_OR_RETURN(const client::Link link, options.servers.Connect(i));
    v1::ListSessionsResponse some;
    RETURN_IF_ERROR(link.ListSessions(&some));
    all.MergeFrom(some);
  }
  if (options.json) {
    PrintJson(all);
    return absl::OkStatus();
  }
  std::vector<std::vector<std::string>> rows = {{"ROBOT", "SESSION", "IDENTITY", "MODEL", "STATE", "POSE",
                                                 "CONFIDENCE", "ANSWERED/DROPPED", "IDLE", "NOTES"}};
  for (const v1::SessionInfo& session : all.sessions()) rows.push_back(Row(session));
  PrintTable(rows);
  return absl::OkStatus();
}

absl::Status RecordSession(const SessionsOptions& options) {
  absl::StatusOr<std::string> name = absl::NotFoundError("");
  for (size_t i = 0; i < options.servers.addresses.size() && absl::IsNotFound(name.status()); ++i) {
    ASSIGN_OR_RETURN(const client::Link link, options.servers.Connect(i));
    name = link.SaveRecording(options.session);
  }
  if (name.ok()) absl::PrintF("%s\n", *name);
  return name.status();
}

}  // namespace bearings::cli
