#pragma once

#include <gmock/gmock.h>

#include "bearings/v1/localization.pb.h"
#include "client/robot.h"
#include "core/map/model.h"
#include "tests/service/support/servers.h"
#include "tests/service/support/site.h"
#include "tests/support/refusal.h"

namespace bearings::testing {

using ::testing::HasSubstr;
using ::testing::Not;

inline constexpr std::chrono::seconds kPatience(40);

/// For the model "site", with the survey's camera.
v1::OpenSession Opening();
v1::OpenSession Resuming(const v1::SessionOpened& opened);
v1::LocalizeRequest FrameRequest(int step);
bool IsRight(const Pose2& pose, int step);
/// Localized, and right.
bool Claims(const v1::Answer& answer, int step);

/// A robot that speaks the API itself, one request at a time, as it follows the site's drive.
struct PlainRobot {
  explicit PlainRobot(const client::Link& link, const v1::OpenSession& open = Opening());

  v1::LocalizeResponse Say(const v1::LocalizeRequest& request);
  /// Sends the next frame.
  v1::Answer Step();
  /// Sends the next frame with another image.
  v1::Answer Show(std::string bytes, const std::string& encoding = "", Size size = {}, int stride = 0);
  /// Steps until its pose is claimed, and throws if that takes long.
  v1::Answer Localize();

  client::Stream stream;
  v1::SessionOpened opened;
  absl::Status status;  ///< Of the opening.
  int step = -1;        ///< The last that was sent.
};

client::RobotOptions LibraryOptions(const std::string& address);
client::Capture CaptureAt(int step);
/// Sends frames from `step` on through the library until one is claimed, and throws if that takes long.
client::Reply Localize(client::Robot& robot, int& step);

}  // namespace bearings::testing
