#include "client/requests.h"

#include "bearings/v1/localization.pb.h"
#include "client/compress.h"
#include "proto/convert.h"

namespace bearings::client {
namespace {

/// Never more than the image itself. The server's figure is for the survey's lens, so a ring whose
/// radii are in the frame's own pixels, or in none that we know, stays whole.
Size SmallestSize(const v1::SessionOpened& opened, int camera, Size image) {
  const bool known = camera >= 0 && camera < opened.cameras_size();
  if (!known || (opened.cameras(camera).has_ring() && opened.cameras(camera).ring().size().width() == 0)) {
    return image;
  }
  return FromProto(opened.frame_size());
}

void WriteImage(OutgoingFrame frame, const v1::SessionOpened& opened, int jpeg_quality, v1::Image* out) {
  const ImageBytes image = frame.image();
  if (jpeg_quality > 0) {
    const Size size = SmallestSize(opened, frame.capture.camera, image.raw_size);
    if (std::optional<std::string> jpeg = ShrinkAndEncode(image, size, jpeg_quality)) {
      return out->set_data(*std::move(jpeg));
    }
  }
  if (!image.raw_encoding.empty()) {
    out->mutable_raw()->set_encoding(frame.raw_encoding);
    ToProto(image.raw_size, out->mutable_raw()->mutable_size());
    out->mutable_raw()->set_stride(image.raw_stride);
  }
  out->set_data(std::move(frame.bytes));
}

}  // namespace

void WriteOpenSession(const RobotOptions& options, v1::OpenSession* open) {
  v1::ModelChoice* model = open->mutable_model();
  model->set_name(options.model);
  model->set_version(options.version);
  model->set_candidate(options.candidate);
  model->set_map_id(options.map_id);
  open->set_robot_id(options.robot_id);
  v1::RobotSetup* setup = open->mutable_setup();
  for (const Camera& camera : options.cameras) ToProto(camera, setup->add_cameras());
  if (options.camera_as_in_survey) setup->add_cameras()->mutable_as_in_survey();
  ToProto(options.odometry_noise, setup->mutable_odometry_noise());
  ToProto(options.turn, setup->mutable_turn());
  if (options.required_confidence) {
    setup->mutable_decision()->set_required_confidence(*options.required_confidence);
  }
}

void PrepareToResume(const v1::SessionOpened& opened, v1::OpenSession* open) {
  open->set_resume_token(opened.resume_token());
  open->mutable_model()->set_map_id(opened.model().map_id());
  *open->mutable_setup()->mutable_cameras() = opened.cameras();
}

void WriteRequest(Outgoing outgoing, const v1::SessionOpened& opened, int jpeg_quality,
                  v1::LocalizeRequest* request) {
  if (const auto* turn = std::get_if<TurnOptions>(&outgoing)) {
    ToProto(*turn, request->mutable_set_turn());
  } else if (const auto* restart = std::get_if<Restart>(&outgoing)) {
    request->mutable_reset();
    if (restart->prior) ToProto(*restart->prior, request->mutable_set_pose());
  } else {
    auto& frame = std::get<OutgoingFrame>(outgoing);
    v1::Frame* out = request->mutable_frame();
    out->set_sequence(frame.sequence);
    out->set_capture_time_ns(ToNanoseconds(frame.capture.time_s));
    out->set_camera(frame.capture.camera);
    if (const std::optional<Odometry>& odometry = frame.capture.odometry) {
      ToProto(odometry->odom_from_robot, out->mutable_odometry()->mutable_odom_from_robot());
      out->mutable_odometry()->set_epoch(odometry->epoch);
    }
    if (frame.capture.image) WriteImage(std::move(frame), opened, jpeg_quality, out->mutable_image());
  }
}

void ReadAnswer(const v1::Answer& answer, Reply& reply) {
  reply.answer = FromProto(answer);
  for (const v1::PlaceProbability& place : answer.posterior().places()) {
    reply.place_names.push_back(place.name());
  }
  reply.version = answer.model().version();
  reply.map_id = answer.model().map_id();
  reply.model_notice = static_cast<ModelNotice>(answer.model_notice());
}

}  // namespace bearings::client
