#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "client/sim/shot.h"
#include "core/belief/localizer.h"
#include "tests/support/scratch_folder.h"

namespace bearings::testing {

/// A simulated room, its surveys and models, and a drive through it. It is made once for each program.
class Site {
 public:
  static constexpr double kStepS = 0.1;
  static const Site& Get();

  /// survey.csv, drive.csv and spots.csv, with their images and camera.yaml; first.model and second.model,
  /// which share a map id; and moved.model, whose coordinates are 100 m further along x.
  std::filesystem::path operator/(const std::string& name) const { return folder_.path() / name; }
  std::string Contents(const std::string& name) const;

  /// The drive goes back and forth without end, so that every step follows smoothly from the last.
  const sim::Shot& Shot(int step) const { return drive_[Index(step)]; }
  const std::string& Jpeg(int step) const { return jpegs_[Index(step)]; }
  Frame FrameAt(int step) const;
  /// The same view at another size, with nothing lost to JPEG.
  GreyImage Render(int step, Size size) const;

  std::shared_ptr<const Model> first, second, moved;

 private:
  Site();
  size_t Index(int step) const;

  ScratchFolder folder_;
  std::vector<sim::Shot> drive_;
  std::vector<std::string> jpegs_;
};

/// Throws, which fails the test that is running.
void Check(const absl::Status& status);

}  // namespace bearings::testing
