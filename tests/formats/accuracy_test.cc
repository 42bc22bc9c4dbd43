#include "core/formats/accuracy.h"

#include <gtest/gtest.h>

namespace bearings {
namespace {

const Outcome kOutcomes[] = {
    {{0, 0, 3.1}, Pose2{0.1, 0, -3.1}, true, 0.95},  // Right, across ±180°.
    {{0, 0, 0}, Pose2{0, 0.3, 0}, false, 0.5},       // Right, but not claimed.
    {{0, 0, 0}, Pose2{0.7, 0, 0}, true, 0.95},       // Neither right nor wrong.
    {{0, 0, 0}, Pose2{0, 0, 1}, true, 1},            // Wrong by its heading alone.
    {{0, 0, 0}, std::nullopt, false, 0},
};

TEST(Accuracy, MatchesACaseWorkedOutOnPaper) {
  EXPECT_EQ(Summary(MeasureAccuracy(kOutcomes, {})),
            "right 40.0%, claimed 20.0%, off 20.0%, wrong 20.00%, median error 0.300 and 4.8°, calibration "
            "gap 48.0 "
            "points, of 5");
}

TEST(Accuracy, FollowsTheToleranceAndMayIgnoreHeadings) {
  const Accuracy accuracy = MeasureAccuracy(kOutcomes, {.tolerance = 0.2, .headings = false});
  EXPECT_EQ(accuracy.claimed_pct, 40);
  EXPECT_EQ(accuracy.wrong_pct, 20);
  EXPECT_FALSE(accuracy.median_heading_deg);
}

TEST(Accuracy, OfNothingIsZero) { EXPECT_EQ(MeasureAccuracy({}, {}).right_pct, 0); }

}  // namespace
}  // namespace bearings
