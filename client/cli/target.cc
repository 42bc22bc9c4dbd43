#include "client/cli/target.h"

#include "bearings/v1/localization.pb.h"
#include "bearings/v1/models.pb.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::cli {

absl::Status WriteOpenSession(const Target& target, const std::filesystem::path& input,
                              v1::OpenSession* open) {
  open->mutable_model()->set_name(target.model);
  open->mutable_model()->set_version(target.version);
  open->mutable_model()->set_candidate(target.candidate);
  open->set_robot_id(target.robot_id);

  v1::RobotSetup* setup = open->mutable_setup();
  ASSIGN_OR_RETURN(const Camera camera, ResolveCamera(target.camera, input));
  ToProto(camera, setup->add_cameras());
  if (std::holds_alternative<UnknownLens>(camera.lens)) setup->mutable_cameras(0)->mutable_as_in_survey();
  if (target.fixed_turn_deg) setup->mutable_turn()->set_fixed_turn_rad(Radians(*target.fixed_turn_deg));
  if (target.required_confidence) {
    setup->mutable_decision()->set_required_confidence(*target.required_confidence);
  }
  if (target.marginalize_headings) setup->mutable_decision()->set_marginalize_headings(true);
  return absl::OkStatus();
}

absl::Status Describe(const client::Link& link, const v1::OpenSession& open, v1::ModelInfo* info) {
  client::Stream stream(link);
  v1::SessionOpened opened;
  RETURN_IF_ERROR(stream.Open(open, &opened));
  RETURN_IF_ERROR(stream.End());
  v1::GetModelRequest request;
  request.set_name(opened.model().name());
  request.set_version(opened.model().version());
  v1::GetModelResponse response;
  RETURN_IF_ERROR(link.GetModel(request, &response));
  *info = response.info();
  return absl::OkStatus();
}

}  // namespace bearings::cli
