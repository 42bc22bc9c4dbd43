#pragma once

#include <span>

#include "core/features/fast/geometry/sweep.h"

namespace bearings {

/// Picks a view's points at each level: steep spots spread over the image, whose range is refined from
/// the depth map and which the neighbours confirm.
ViewPoints ChoosePoints(Witness& view, std::span<Witness> neighbours, const DepthMap& depths);

}  // namespace bearings
