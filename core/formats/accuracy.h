#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/belief/answer.h"
#include "core/formats/pose.h"

namespace bearings {

/// One answer beside the truth.
struct Outcome {
  Pose2 truth;
  std::optional<Pose2> estimate;  ///< The best guess, in any state. Without one the answer is a miss.
  bool localized = false;
  double confidence = 0;

  static Outcome Of(const Answer& answer, const Pose2& truth);
};

struct AccuracyOptions {
  double tolerance = 0.5;  ///< An answer is right within this distance, and wrong beyond twice it.
  bool headings = true;    ///< Whether the same goes for kHeadingToleranceRad.
};

/// How near the best guess is, claimed or not. Having none is wrong.
enum class Nearness { kRight, kOff, kWrong };
Nearness NearnessOf(const Outcome& outcome, const AccuracyOptions& options);

/// Percentages are of all outcomes. A median is infinite if half the outcomes have no estimate.
struct Accuracy {
  int count = 0;
  double right_pct = 0;    ///< The best guess is right, claimed or not.
  double claimed_pct = 0;  ///< Localized and right.
  double wrong_pct = 0;    ///< Localized and wrong: the figure that hurts a robot.
  double off_pct = 0;      ///< Localized, and neither.
  double median_error = 0;
  std::optional<double> median_heading_deg;  ///< If headings count.
  /// The gap between stated confidence and the share that is right, over ten bins of confidence.
  double calibration_pct = 0;
};

Accuracy MeasureAccuracy(std::span<const Outcome> outcomes, const AccuracyOptions& options);

/// One line, such as "right 99.0%, claimed 97.5%, off 0.1%, wrong 0.00%, median error 0.031, ...".
std::string Summary(const Accuracy& accuracy);

}  // namespace bearings
