#pragma once

#include "core/features/fast/geometry/confidence.h"
#include "core/features/fast/geometry/self_test.h"

namespace bearings {

/// Fits the weights and the covariance's scale to searches for some hundreds of degraded views: most with
/// only their own spot hidden, and some with all that could find them hidden.
Calibration Calibrate(const SelfTest& test, const Confidence& start);

}  // namespace bearings
