#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/pose.h"

namespace bearings {

inline constexpr size_t kMaxManifestBytes = 512 << 20;
inline constexpr size_t kMaxManifestRows = 2'000'000;

/// One image of a survey or of a list of frames.
struct ManifestRow {
  int line = 0;                ///< In the manifest's file, from 1, for messages.
  std::string image;           ///< As the manifest has it.
  std::filesystem::path path;  ///< Where the image is.
  std::optional<Pose2> pose;   ///< map_from_robot. Its yaw is 0 if the manifest has no headings.
  std::optional<Pose2> odometry;
  std::optional<double> time_s;
  std::string place;
  std::string episode;
};

struct Manifest {
  std::filesystem::path path;
  bool has_headings = false;
  std::vector<ManifestRow> rows;  ///< Never empty.
};

/// Reads a CSV manifest as docs/surveys.md describes it.
/// Errors start with "file:line:". It does not open the images.
absl::StatusOr<Manifest> ReadManifest(const std::filesystem::path& path);

}  // namespace bearings
