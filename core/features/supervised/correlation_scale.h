#pragma once

#include "core/features/supervised/stored.h"

namespace bearings {

/// Learns from the survey what a correlation between panoramas is worth, by hiding one place at a time.
///
/// The slope gives the most belief to the views around the hidden one. The level is what all but one in
/// twenty hidden views reach with some other, and at least where distant views, which stand in for another
/// building, have a mean ratio of 1 in one trial out of ten.
CorrelationScale LearnCorrelationScale(const Map& map, const Matrix& spectra);

}  // namespace bearings
