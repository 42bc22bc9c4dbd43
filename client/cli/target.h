#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/link.h"
#include "core/formats/camera_choice.h"
#include "proto/forward.h"

namespace bearings::cli {

/// Whom to call.
struct Servers {
  std::vector<std::string> addresses = {"127.0.0.1:50051"};
  std::filesystem::path credentials;

  /// Counts round the addresses.
  absl::StatusOr<client::Link> Connect(size_t index = 0) const {
    return client::Link::Create(addresses[index % addresses.size()], credentials);
  }
};

/// The flags of the commands that act as a robot.
struct Target {
  Servers servers;
  std::string model, version;
  bool candidate = false;
  std::string robot_id;
  CameraChoice camera;
  std::optional<double> required_confidence, fixed_turn_deg;
  bool marginalize_headings = false;
};

/// With no lens among the flags and no camera.yaml beside `input`, the camera is as in the survey.
absl::Status WriteOpenSession(const Target& target, const std::filesystem::path& input,
                              v1::OpenSession* open);

/// Describes the version that `open` would get, which also finds out early if anything is amiss.
absl::Status Describe(const client::Link& link, const v1::OpenSession& open, v1::ModelInfo* info);

}  // namespace bearings::cli
