#pragma once

#include <optional>
#include <vector>

namespace bearings {

class Model;

/// What a survey's poses alone say about where it is thin. Costs O(views).
struct Coverage {
  /// How far from a view a robot can expect an answer.
  double reach = 0;
  /// The share of the surveyed ground that is within the tolerance of some view. Without geometry, no more
  /// answers than this can be right.
  double within_tolerance = 1;
  /// The share of a view that the next one on its spot also shows, if the survey turns on its spots and the
  /// lens is known.
  std::optional<double> heading_overlap;
  double one_way_share = 0;  ///< Of the views: see IsOneWay.
  /// The views after which a route skips a stretch that nothing else covers, the longest first.
  std::vector<int> before_skips;

  static Coverage Of(const Model& model);
};

/// Whether nothing near a view was surveyed facing the other way, so that a robot coming back sees nothing
/// that the map has.
bool IsOneWay(const Model& model, int view);

}  // namespace bearings
