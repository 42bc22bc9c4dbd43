// robot HOST:PORT MODEL IMAGE...: sends each file as a camera frame, and says where the robot is.
#include "client/robot.h"

#include <cstdlib>
#include <fstream>
#include <iostream>

static int Fail(const auto& why) {
  std::cerr << why << "\n";
  return 1;
}

int main(int argc, char** argv) {
  if (argc < 4) return Fail("usage: robot HOST:PORT MODEL IMAGE...");
  const char* credentials = std::getenv("BEARINGS_CLIENT_CREDENTIALS");
  const auto robot = bearings::client::Robot::Create({.servers = {argv[1]},
                                                      .credentials = credentials ? credentials : "",
                                                      .model = argv[2],
                                                      .robot_id = "example",
                                                      .camera_as_in_survey = true});
  if (!robot.ok()) return Fail(robot.status());

  for (int i = 3; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const uint64_t frame = (*robot)->Send({.time_s = 0.1 * i, .image = bearings::ImageBytes{bytes}});
    const auto reply = (*robot)->WaitFor(frame, std::chrono::seconds(10));
    if (!reply.ok()) return Fail(reply.status());

    const bearings::Answer& answer = reply->answer;
    if (!answer.fault_detail.empty()) std::cerr << argv[i] << ": " << answer.fault_detail << "\n";
    if (answer.state == bearings::State::kLocalized) {
      const bearings::Pose2& pose = answer.estimate->map_from_robot;
      std::cout << "localized " << pose.x << " " << pose.y << " " << pose.yaw << "\n";
    } else {
      std::cout << Name(answer.state) << ", turn by " << answer.advice.turn_rad << " rad\n";
    }
  }
}
