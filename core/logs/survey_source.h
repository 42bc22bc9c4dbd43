#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/camera_choice.h"
#include "core/formats/manifest.h"

namespace bearings {

/// What a trajectory's poses are of.
enum class TrajectoryFrame {
  kCamera,  ///< Its optical frame: z ahead, y down.
  kRobot,   ///< x ahead, z up.
  kBody,    ///< That which T_BS in the camera's file refers to: in EuRoC, the IMU.
};

constexpr const char* Name(TrajectoryFrame frame) {
  return frame == TrajectoryFrame::kCamera ? "camera" : frame == TrajectoryFrame::kRobot ? "robot" : "body";
}

/// Where a survey is, as a user said it.
struct SurveySource {
  std::filesystem::path images;          ///< Anything that ReadImageList reads.
  std::filesystem::path trajectory;      ///< By default, that of the TUM or EuRoC folder.
  std::optional<TrajectoryFrame> frame;  ///< By default, the one that the motion shows.
  double time_offset_s = 0;              ///< Added to an image's time, it gives the trajectory's.
};

struct PosedImages {
  Manifest manifest;
  Camera camera;
  std::vector<std::string> notes;  ///< For the user: how the poses were read, and what was left out.
};

/// A survey's images with their poses on the floor, and its camera. Where the poses come from a trajectory,
/// images that it does not cover are left out. No image is opened.
absl::StatusOr<PosedImages> ReadSurvey(const SurveySource& source, const CameraChoice& camera);

}  // namespace bearings
