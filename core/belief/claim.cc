#include "core/belief/claim.h"

#include <algorithm>

namespace bearings {
namespace {

constexpr double kCoastAfterDistance = 2, kCoastAfterS = 5;

/// A pose that is far off does more harm than one just outside the tolerance, so it gets only a share of
/// the errors allowed. A stream is tested anew at every frame and can wait for the next, so its share is
/// smaller than that of a lone image.
constexpr double kRiskOfALoneImage = 0.5, kRiskOfAStream = 0.15, kRiskOfKeeping = 0.3;

/// Whether a mode is good enough when a share `allowed` of claims may be off.
bool Meets(const Mode& mode, double allowed, double risk_share) {
  return 1 - mode.confidence < allowed && mode.risk <= allowed * std::max(risk_share, 1.5 * allowed);
}

}  // namespace

void Claim::Advance(const std::optional<Pose2>& step, double elapsed_s) {
  seconds_since_fix_ += elapsed_s;
  if (step) {
    expected_ = expected_ * *step;
    distance_since_fix_ += Distance(*step, {});
  } else {
    ++unmeasured_steps_;
  }
}

void Claim::Reset() {
  stage_ = kLost;
  unconfirmed_ = ever_looked_ = just_fixed_ = 0;
  seconds_since_fix_ = distance_since_fix_ = 0;
}

void Claim::Decide(const std::optional<Mode>& mode, Look look, double required_confidence, double tolerance) {
  const bool looked = look != Look::kNone;
  ever_looked_ |= looked;
  just_fixed_ = looked && mode && mode->fixed;
  if (just_fixed_) {
    seconds_since_fix_ = distance_since_fix_ = 0;
    unconfirmed_ = 0;
  }
  if (!mode) {
    stage_ = kLost;
    return;
  }
  const Pose2& pose = mode->where.pose;
  const bool jumped = Distance(pose, expected_) > tolerance * (1 + 2 * unmeasured_steps_) ||
                      HeadingGap(pose, expected_) > kHeadingToleranceRad * (1 + 4 * unmeasured_steps_);
  const bool stale = distance_since_fix_ >= kCoastAfterDistance || seconds_since_fix_ >= kCoastAfterS;
  const bool keeping = stage_ == kClaimed && !jumped;
  const double allowed = 1 - required_confidence;
  if (keeping
          ? !stale && Meets(*mode, std::max(allowed, std::min(1.5 * allowed, 0.5)), kRiskOfKeeping)
          : just_fixed_ && Meets(*mode, allowed, look == Look::kLone ? kRiskOfALoneImage : kRiskOfAStream)) {
    if (jumped && ever_claimed_) ++jumps_;
    stage_ = kClaimed;
    ever_claimed_ = 1;
    expected_ = pose;
    unmeasured_steps_ = 0;
  } else {
    stage_ = stage_ != kLost && !jumped && !just_fixed_ && mode->weight > 0.5 ? kCoasting : kLost;
  }
}

void Claim::Report(const std::optional<Mode>& mode, Answer& answer) const {
  answer.seconds_since_fix = seconds_since_fix_;
  answer.distance_since_fix = distance_since_fix_;
  answer.jumps = jumps_;
  answer.state = State::kSearching;
  if (unconfirmed_ && mode) {
    answer.reason = Reason::kUnconfirmed;
  } else if (established()) {
    answer.state = localized() ? State::kLocalized : State::kCoasting;
    answer.reason = just_fixed_ ? Reason::kMatched : Reason::kOdometry;
  } else if (!ever_looked_) {
    answer.reason = Reason::kNoEvidence;
  } else {
    const bool ambiguous = mode && mode->rivals > 1 - mode->weight - mode->rivals;
    answer.reason = ambiguous ? Reason::kAmbiguous : Reason::kWeakEvidence;
  }
}

bool Claim::IsValid() const {
  return expected_.IsFinite() &&
         std::isfinite(seconds_since_fix_ + distance_since_fix_ + unmeasured_steps_) && stage_ >= kLost &&
         stage_ <= kCoasting;
}

}  // namespace bearings
