#pragma once

#include <unordered_map>
#include <vector>

#include "core/features/method.h"

namespace bearings {

class Map;

/// Evidence from a method that scores stored views and has no geometry. Each view stands for the poses
/// nearer to it than to any other, so a prior is shared out among the views that it covers.
class ViewEvidence : public Evidence {
 public:
  Matches Search() final;

  /// A hypothesis with no heading (a yaw deviation above π) covers exactly the views of its place.
  Matches Check(const Pose2& pose, const Covariance& covariance) final;

 protected:
  struct ViewScore {
    double log_ratio = 0;  ///< As in Match.
    double turn_rad = 0;   ///< The robot's heading less the view's, if the method can tell.
  };

  struct Shortlist {
    std::vector<int> views;     ///< Those worth a hypothesis.
    double rest_log_ratio = 0;  ///< The log of the mean ratio of all others.
  };

  /// `turn_range_rad` is the largest turn that Score can report: 0 if none, π for panoramas.
  /// `turn_sigma_rad` is the error of that turn.
  explicit ViewEvidence(const Map& map, double turn_range_rad = 0, double turn_sigma_rad = 0);

  virtual ViewScore Score(int view) = 0;

  /// By default it scores every view and lists the best 256.
  virtual Shortlist Retrieve();

 private:
  ViewScore CachedScore(int view);
  Match MatchAt(int view, double share);
  Matches CheckPlace(const Pose2& pose);

  const Map& map_;
  double turn_range_rad_;
  Covariance cell_{};
  std::unordered_map<int, ViewScore> scores_;
};

}  // namespace bearings
