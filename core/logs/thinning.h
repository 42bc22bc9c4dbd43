#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <vector>

#include "core/image/grey_image.h"
#include "core/map/training.h"

namespace bearings {

/// Whether the rows are a camera's stream, rather than views that somebody chose: they come at 4 Hz or more,
/// or, without times, are driven and nearly repeat each other. Grids and named places never are.
/// Every row must have a position and a heading.
bool IsLog(const Manifest& manifest, const TrainOptions& options);

/// The views that are kept of a log.
struct ThinnedLog {
  std::vector<int> rows;  ///< In order; never empty.
  std::vector<GreyImage> images;
};

/// Cuts a log into stretches within which views overlap almost wholly, and keeps one frame of each that is
/// neither dark nor, unless that would leave a hole, blurred. It tells the listener the counts. Each pass
/// over the same ground is kept, since the light may have changed.
///
/// `load` is called, from any thread, for one row of a stretch, and for a few more only if that one is bad.
/// Time and memory therefore follow the length of the path and not the number of frames.
absl::StatusOr<ThinnedLog> ThinLog(const Manifest& manifest, const TrainOptions& options,
                                   const std::function<absl::StatusOr<GreyImage>(int row)>& load);

/// The share of an image's contrast that lies in its finest detail, along the axis that has less. It falls
/// with blur, and hardly changes with the exposure or with how much there is to see.
double Sharpness(const GreyImage& image);

}  // namespace bearings
