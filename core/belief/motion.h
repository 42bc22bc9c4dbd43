#pragma once

#include "core/belief/belief.h"

namespace bearings {

class Map;

// The prediction step of the filter, in its several forms. Each keeps the weights adding up to 1.

/// Moves every hypothesis by a step in the robot's own axes, with that step's noise.
void Move(const Pose2& step, const Covariance& noise, Belief& belief);

/// Without odometry: each hypothesis on a surveyed route walks on along it for `frames` frame intervals,
/// branching to every view that its speed may reach, and learns its speed from which branch survives.
/// Any other hypothesis stays where it is and gains `noise`.
void Walk(const Map& map, double frames, const Covariance& noise, Belief& belief);

/// Without odometry, a robot may or may not have made the turn that it was advised to.
void MayHaveTurned(double turn_rad, Belief& belief);

/// Keeps only the belief over places, as the eigenspace paper does between frames.
void ForgetHeadings(const Map& map, Belief& belief);

/// Allows for the robot having been carried elsewhere, or having left or entered the map. `novelty` is
/// 1 for a frame that shows something wholly new, and 0 for one that shows the same as before.
void MayHaveBeenCarried(double novelty, Belief& belief);

}  // namespace bearings
