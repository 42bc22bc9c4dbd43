#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "core/formats/manifest.h"
#include "proto/forward.h"

namespace bearings::cli {

/// A manifest without end, with its images in memory. After the last row comes the first again, one
/// usual step later and with no move in odometry: to the server, the robot has been carried there.
class Course {
 public:
  /// `hz` gives frames their times if the manifest has none.
  static absl::StatusOr<Course> Load(const Manifest& manifest, double hz);

  size_t size() const { return manifest_->rows.size(); }
  const ManifestRow& Row(uint64_t step) const { return manifest_->rows[step % size()]; }
  /// The frame's sequence number is `step` + 1.
  void WriteFrame(uint64_t step, v1::Frame* frame) const;

 private:
  Course() = default;

  const Manifest* manifest_ = nullptr;
  std::vector<std::string> images_;
  double hz_ = 0;
  double lap_s_ = 0;  ///< 0 if the manifest's times are missing or do not rise.
  Pose2 lap_shift_;   ///< In the odometry frame.
};

}  // namespace bearings::cli
