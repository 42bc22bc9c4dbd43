#include "tests/service/support/robots.h"

#include "client/requests.h"
#include "proto/convert.h"

namespace bearings::testing {
namespace {

constexpr int kFramesToLocalize = 60;

}  // namespace

v1::OpenSession Opening() {
  v1::OpenSession open;
  client::WriteOpenSession(LibraryOptions(""), &open);
  return open;
}

v1::OpenSession Resuming(const v1::SessionOpened& opened) {
  v1::OpenSession open = Opening();
  open.set_resume_token(opened.resume_token());
  return open;
}

v1::LocalizeRequest FrameRequest(int step) {
  client::OutgoingFrame frame(CaptureAt(step));
  frame.sequence = step + 1;
  v1::LocalizeRequest request;
  client::WriteRequest(std::move(frame), {}, 0, &request);
  return request;
}

bool IsRight(const Pose2& pose, int step) {
  const Pose2& truth = Site::Get().Shot(step).map_from_robot;
  return Distance(pose, truth) <= 0.5 && HeadingGap(pose, truth) <= kHeadingToleranceRad;
}

bool Claims(const v1::Answer& answer, int step) {
  return answer.state() == v1::STATE_LOCALIZED &&
         IsRight(FromProto(answer.estimate().map_from_robot()), step);
}

PlainRobot::PlainRobot(const client::Link& link, const v1::OpenSession& open)
    : stream(link), status(stream.Open(open, &opened)) {}

v1::LocalizeResponse PlainRobot::Say(const v1::LocalizeRequest& request) {
  v1::LocalizeResponse response;
  Check(stream.Exchange(request, &response));
  return response;
}

v1::Answer PlainRobot::Step() { return Say(FrameRequest(++step)).answer(); }

v1::Answer PlainRobot::Show(std::string bytes, const std::string& encoding, Size size, int stride) {
  v1::LocalizeRequest request = FrameRequest(++step);
  v1::Image* image = request.mutable_frame()->mutable_image();
  image->set_data(std::move(bytes));
  if (!encoding.empty()) {
    image->mutable_raw()->set_encoding(encoding);
    ToProto(size, image->mutable_raw()->mutable_size());
    image->mutable_raw()->set_stride(stride);
  }
  return Say(request).answer();
}

v1::Answer PlainRobot::Localize() {
  for (int i = 0; i < kFramesToLocalize; ++i) {
    if (v1::Answer answer = Step(); Claims(answer, step)) return answer;
  }
  throw std::runtime_error("the robot was not localized");
}

client::RobotOptions LibraryOptions(const std::string& address) {
  return {.servers = {address}, .model = "site", .robot_id = "robot", .camera_as_in_survey = true};
}

client::Capture CaptureAt(int step) {
  const Frame frame = Site::Get().FrameAt(step);
  return {*frame.time_s, frame.image, frame.odometry};
}

client::Reply Localize(client::Robot& robot, int& step) {
  std::optional<client::Reply> claim;
  Eventually([&] {
    // A frame may go down with a link, so it does not wait long for any one.
    const auto reply = robot.WaitFor(robot.Send(CaptureAt(++step)), std::chrono::seconds(2));
    if (reply.ok() && reply->answer.state == State::kLocalized) claim = *reply;
    return claim.has_value();
  });
  if (!claim) throw std::runtime_error("the robot was not localized: " + robot.status().ToString());
  return *claim;
}

}  // namespace bearings::testing
