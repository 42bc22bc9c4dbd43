#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/reply.h"
#include "core/belief/options.h"
#include "core/formats/camera.h"
#include "core/image/decode.h"

namespace bearings::client {

struct RobotOptions {
  /// HOST:PORT of a server, or of several replicas, which are tried in turn.
  std::vector<std::string> servers = {"127.0.0.1:50051"};
  /// A folder with ca.pem, and a token or client.pem and client.key. It is read at each connection.
  /// Without one the link is plain text.
  std::filesystem::path credentials;

  std::string model;
  std::string version;     ///< Pins one version of the model.
  bool candidate = false;  ///< Prefers the candidate version.
  /// The coordinates that the robot expects. If empty, those of its first session, for good.
  std::string map_id;

  std::string robot_id;
  std::vector<Camera> cameras;
  /// Says that the robot's one camera is the survey's. A model with geometry needs this or `cameras`.
  bool camera_as_in_survey = false;
  OdometryNoise odometry_noise;
  TurnOptions turn;
  std::optional<double> required_confidence;  ///< By default the server's.

  double max_answer_age_s = 2;  ///< PoseAt claims nothing from an older answer.
  /// Raw frames are shrunk to the size that the server asks for, and sent as grey JPEG of this quality.
  /// One of up to 80 is lowered for a frame that would take over 2 bits a pixel. With 0 they go as they are.
  int jpeg_quality = 80;
  /// Called for each reply on a thread of the library's, which waits for it. It may call the Robot.
  std::function<void(const Reply&)> on_reply;
};

/// An image, odometry, or both.
struct Capture {
  double time_s = 0;  ///< On the robot's own clock.
  std::optional<ImageBytes> image;
  std::optional<Odometry> odometry;
  int camera = 0;
};

/// A robot's session. It connects in the background, and after a dropped link it reconnects and resumes
/// by itself. Only WaitFor waits for the network. Any thread may call it.
class Robot {
 public:
  /// Fails only on options that can never work; status() tells of the rest.
  static absl::StatusOr<std::unique_ptr<Robot>> Create(RobotOptions options);
  /// Ends the session, and waits at most 0.3 s for the server to hear of it.
  ~Robot();

  /// Copies the capture, and returns its sequence number. At most two frames are in flight, and of those
  /// that wait only each camera's newest is kept.
  uint64_t Send(const Capture& capture);

  /// The newest reply, however old.
  std::optional<Reply> Latest() const;
  /// The reply to this frame or a later one. After `timeout` it fails with what is holding it up.
  absl::StatusOr<Reply> WaitFor(uint64_t sequence, std::chrono::milliseconds timeout) const;

  /// Where the robot is now, on the clock of Capture::time_s. This is what a control loop should use.
  std::optional<CurrentPose> PoseAt(double now_s, const std::optional<Odometry>& odometry) const;

  /// Forgets where the robot is, here at once and on the server as soon as it can be reached.
  void Reset();
  /// The same, and starts from a prior. If the robot drives off before the server has the prior, it is
  /// no longer trusted.
  void SetPose(const Prior& prior);
  void SetTurnOptions(const TurnOptions& turn);

  /// OK while the session is open and its last command was accepted. Otherwise, why not.
  absl::Status status() const;

 private:
  class Impl;
  explicit Robot(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace bearings::client
