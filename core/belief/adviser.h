#pragma once

#include <cstdint>

#include "core/belief/answer.h"
#include "core/belief/best_turn.h"

namespace bearings {

/// Gives a lost robot one turn at a time, and holds each until the robot has made it.
class Adviser {
 public:
  /// Counts a turn that the robot has made.
  void Turned(double angle_rad);

  /// Chooses a new turn unless one is under way.
  void Advise(const Belief& belief, const Map& map, const Method& method, const Outlook& outlook,
              const TurnOptions& options);

  /// The robot needs no advice, or may no longer follow it.
  void Withdraw() { *this = {}; }

  Advice advice() const;
  /// Whether it has stopped advising turns because there is nothing left to see from this spot.
  bool looked_all_round() const { return stage_ == kLookedAllRound; }

  bool IsValid() const;

 private:
  enum Stage : int64_t { kIdle, kTurning, kNoTurnHelps, kLookedAllRound };

  Stage stage_ = kIdle;
  double advised_rad_ = 0, left_rad_ = 0, gain_bits_ = 0;
  double fixed_turns_rad_ = 0;  ///< The sum of the fixed turns advised so far.
};

}  // namespace bearings
