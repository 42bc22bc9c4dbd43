#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <filesystem>
#include <span>

#include "client/sim/renderer.h"
#include "client/sim/shot.h"

namespace bearings::sim {

struct RecordingOptions {
  int jpeg_quality = 85;
  /// The deviations of errors in the listed poses, as a SLAM system's have.
  double position_noise_m = 0, heading_noise_rad = 0;
  uint64_t seed = 0;
};

/// Renders the shots on every core. For DIR/NAME.csv it writes DIR/NAME/000000.jpg and so on, DIR/camera.yaml
/// if the lens is a calibrated one or has a field of view, and last of all the manifest.
/// It refuses to replace a camera.yaml that describes another lens.
absl::Status WriteRecording(const std::filesystem::path& manifest, const Renderer& renderer,
                            std::span<const Shot> shots, const RecordingOptions& options = {});

}  // namespace bearings::sim
