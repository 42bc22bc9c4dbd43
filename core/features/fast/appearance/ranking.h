#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "core/features/fast/appearance/album.h"
#include "core/features/fast/appearance/patches.h"

namespace bearings {

/// One frame's scores for the views of an album, and how well mere chance scores for it.
///
/// A change of season or of viewpoint lowers every score by an amount that no survey can foretell, so a
/// score means something only beside the frame's own runners-up. Their scores fall off exponentially; how
/// far a view stands above that tail says how seldom a wrong view would.
class Ranking {
 public:
  struct Score {
    float value = 0;
    double turn_rad = 0;
  };

  /// Ranks the views that `allowed` passes, or all. Costs about 0.6 ms.
  Ranking(const Album& album, Pyramid& frame, const std::function<bool(int)>& allowed = {});

  /// The views that were compared in full, the best first.
  const std::vector<int>& shortlist() const { return shortlist_; }

  /// For any view.
  Score Of(int view);

  /// The score that the best few other places pass, how many they are, and their mean excess over it.
  float baseline() const { return baseline_; }
  int above_baseline() const { return above_baseline_; }
  float tail() const { return tail_; }

 private:
  void MeasureTail();

  const Album& album_;
  PatchMatcher matcher_;
  double centre_offset_rad_;
  std::unordered_map<int, int> retrieved_shifts_;
  std::unordered_map<int, Score> scores_;
  std::vector<int> shortlist_;
  float baseline_ = 0, tail_ = 0;
  int above_baseline_ = 0;
};

}  // namespace bearings
