#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>

#include "client/terminal/progress_line.h"
#include "proto/forward.h"

namespace bearings::cli {

/// The results file of a replay: a row for each frame sent.
class Results {
 public:
  /// Also reports a frame that the server could not read. `total` is for the progress bar.
  void Add(const std::string& image, const v1::Answer& answer, int total);

  /// Whole or not at all. Fails afterwards if not one frame could be read.
  absl::Status Write(const std::filesystem::path& path);

  int count() const { return count_; }
  int localized() const { return localized_; }

 private:
  std::string text_ = "image,x,y,yaw,state,confidence,reason,fault,turn,place\n";
  int count_ = 0, localized_ = 0, unreadable_ = 0;
  terminal::ProgressLine progress_;
};

/// Whether the fault lies in the file or the camera flags, rather than in what the image shows.
bool IsUnreadable(const v1::Answer& answer);

}  // namespace bearings::cli
