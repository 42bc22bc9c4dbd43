#pragma once

#include <string>
#include <vector>

#include "core/assessment/assessment.h"

namespace bearings {

class Map;

/// An assessment in words.
struct Verdict {
  std::string grade;                ///< "good", "fair" or "poor".
  std::string expected;             ///< The figures.
  std::string basis;                ///< What they were measured on.
  std::vector<std::string> advice;  ///< What would help, the most first. Never empty.

  static Verdict Of(const Model& model, const Assessment& assessment);

  /// Three lines.
  std::string Text() const;
};

/// A distance with the map's unit, such as "0.75 m" or "2 frames".
std::string Length(const Map& map, double length);

}  // namespace bearings
