#include "core/belief/adviser.h"

#include <algorithm>

#include "core/features/method.h"
#include "core/map/map.h"

namespace bearings {
namespace {

/// A turn that is expected to give less than this is not worth making.
constexpr double kLeastGainBits = 0.002;

}  // namespace

void Adviser::Turned(double angle_rad) {
  if (stage_ == kTurning) left_rad_ = WrapAngle(left_rad_ - angle_rad);
}

void Adviser::Advise(const Belief& belief, const Map& map, const Method& method, const Outlook& outlook,
                     const TurnOptions& options) {
  const double field_of_view = method.traits().field_of_view_rad;
  if (options.max_turn_rad == 0 || !map.info().metric || field_of_view > 1.5 * kPi) {
    stage_ = kNoTurnHelps;
    return;
  }
  if (stage_ == kTurning) {
    const double near_enough = std::min(std::max(field_of_view / 4, Radians(8)), std::abs(advised_rad_) / 2);
    const bool overshot = left_rad_ * advised_rad_ < 0 && std::abs(left_rad_) < kPi / 2;
    if (std::abs(left_rad_) > near_enough && !overshot) return;
  }

  std::optional<Turn> turn;
  if (!options.fixed_turn_rad) {
    turn = BestTurn(belief, map, method, outlook, options);
  } else if (fixed_turns_rad_ + 1.01 * std::abs(*options.fixed_turn_rad) < 2 * kPi) {
    turn = {*options.fixed_turn_rad, ExpectedGain(belief, map, method, outlook, *options.fixed_turn_rad)};
    fixed_turns_rad_ += std::abs(turn->angle_rad);
  }
  if (!turn) {
    stage_ = kLookedAllRound;
  } else if (!options.fixed_turn_rad && turn->expected_gain_bits < kLeastGainBits) {
    stage_ = kNoTurnHelps;
  } else {
    stage_ = kTurning;
    advised_rad_ = left_rad_ = turn->angle_rad;
    gain_bits_ = turn->expected_gain_bits;
  }
}

Advice Adviser::advice() const {
  if (stage_ == kIdle) return {};
  if (stage_ != kTurning) return {.action = Advice::Action::kMove};
  return {.action = Advice::Action::kRotate, .turn_rad = left_rad_, .expected_gain_bits = gain_bits_};
}

bool Adviser::IsValid() const {
  return stage_ >= kIdle && stage_ <= kLookedAllRound && std::abs(advised_rad_) <= kPi &&
         std::abs(left_rad_) <= kPi && std::isfinite(gain_bits_) && std::isfinite(fixed_turns_rad_);
}

}  // namespace bearings
