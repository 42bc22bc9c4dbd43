#pragma once

#include <absl/status/status.h>

#include <optional>
#include <string>

#include "client/sim/setup.h"

namespace bearings::sim {

struct Outing {
  std::string server = "127.0.0.1:50051", credentials, model, robot_id = "simulated";
  std::optional<Pose2> start;  ///< By default a random point of the tour.
  int frames = 60;
  int carry_every = 0;   ///< As in PlanDrive.
  double pause_s = 0.1;  ///< On the real clock, between frames.
};

/// A robot that streams to a server and does as it is told: it turns while it is lost, and drives the tour
/// when it is localized or advised to move. It prints a line for each frame, and then its accuracy. It fails
/// if the server does, or if it is never localized.
absl::Status RunOuting(const Setup& setup, const Outing& outing);

}  // namespace bearings::sim
