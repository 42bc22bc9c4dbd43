#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <optional>
#include <string>

#include "client/terminal/progress_line.h"
#include "proto/forward.h"

namespace bearings::cli {

/// The results of a replay: a row for each frame sent, and a trajectory of the poses that were claimed.
class Results {
 public:
  /// Also reports a frame that the server could not read. `total` is for the progress bar.
  void Add(const std::string& image, std::optional<double> time_s, const v1::Answer& answer, int total);

  /// Each whole or not at all, and neither to an empty path. Fails afterwards if not one frame could be read.
  absl::Status Write(const std::filesystem::path& csv, const std::filesystem::path& tum);

  int count() const { return count_; }
  int localized() const { return localized_; }

 private:
  std::string text_ = "image,x,y,yaw,state,confidence,reason,fault,turn,place\n";
  std::string trajectory_ = "# timestamp tx ty tz qx qy qz qw\n";
  int count_ = 0, localized_ = 0, unreadable_ = 0;
  terminal::ProgressLine progress_;
};

/// Whether the fault lies in the file or the camera flags, rather than in what the image shows.
bool IsUnreadable(const v1::Answer& answer);

}  // namespace bearings::cli
