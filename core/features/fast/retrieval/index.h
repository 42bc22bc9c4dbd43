#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <span>
#include <vector>

#include "core/features/fast/retrieval/code_lists.h"
#include "core/features/fast/retrieval/windows.h"

namespace bearings {

class Sections;
class ViewImages;
struct TrainListener;

/// A stored view that a frame resembles.
struct Candidate {
  int view = 0;
  double turn_rad = 0;    ///< The frame's heading less the view's, if both were taken on one spot.
  double similarity = 0;  ///< A cosine.
};

/// Finds the views that a frame resembles: three windows of each view, as 128 half-whitened principal
/// components of a byte each, against every window of the frame. Immutable.
class Index {
 public:
  static void Train(const ViewImages& images, const TrainListener& listener, Sections& sections);
  static absl::StatusOr<Index> Open(const Sections& sections, const CanvasShape& shape, int view_count);

  /// The best `count` views that `allowed` passes, the best first.
  std::vector<Candidate> Find(Pyramid& frame, size_t count,
                              const std::function<bool(int)>& allowed = {}) const;

  /// From 0 for two stored views that look alike to 1 for unrelated ones.
  double Difference(int view, int other) const;

 private:
  static constexpr int kCodesInView = 3;

  CanvasShape shape_;
  std::span<const float> mean_, basis_;
  CodeLists codes_;
};

}  // namespace bearings
