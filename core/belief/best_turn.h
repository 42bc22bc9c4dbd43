#pragma once

#include <optional>

#include "core/belief/belief.h"
#include "core/belief/looks.h"
#include "core/belief/options.h"

namespace bearings {

class Map;
class Method;

/// Where the camera looks now, and where it has looked.
struct Outlook {
  const Looks& looks;
  double heading_rad = 0;        ///< Of the camera, in the frame of `looks`.
  double camera_offset_rad = 0;  ///< Its mount's yaw, less that of the survey's camera.
};

struct Turn {
  double angle_rad = 0;
  double expected_gain_bits = 0;
};

/// H(belief) - E[H(belief | view after the turn)], in bits.
///
/// If hypothesis i is true, the view after the turn is expected to scale rival j by exp(-novelty x
/// Separation(view of i, view of j)). Costs O(hypotheses^2), for the heaviest twelve.
double ExpectedGain(const Belief& belief, const Map& map, const Method& method, const Outlook& outlook,
                    double turn_rad);

/// Chooses the turn with the most expected gain per second of turning and settling. Returns nothing
/// once every heading has been seen.
std::optional<Turn> BestTurn(const Belief& belief, const Map& map, const Method& method,
                             const Outlook& outlook, const TurnOptions& options);

}  // namespace bearings
