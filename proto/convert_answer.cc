#include "bearings/v1/answer.pb.h"
#include "proto/convert.h"

namespace bearings {
namespace {

// The API lists each enumeration in the core's order. States and reasons start at 1 there.
static_assert(static_cast<int>(State::kLocalized) + 1 == v1::STATE_LOCALIZED);
static_assert(static_cast<int>(State::kUnknown) + 1 == v1::STATE_UNKNOWN);
static_assert(static_cast<int>(Reason::kNotInMap) + 1 == v1::REASON_NOT_IN_MAP);
static_assert(static_cast<int>(FrameFault::kOutOfOrder) == v1::FAULT_KIND_OUT_OF_ORDER);
static_assert(static_cast<int>(Advice::Action::kMove) == v1::ACTION_MOVE);

void SetEstimate(const Estimate& estimate, v1::Estimate* out) {
  ToProto(estimate.map_from_robot, out->mutable_map_from_robot());
  ToProto(estimate.covariance, out->mutable_covariance());
  if (estimate.map_from_odom) ToProto(*estimate.map_from_odom, out->mutable_map_from_odom());
}

Estimate EstimateFrom(const v1::Estimate& in) {
  Estimate estimate{FromProto(in.map_from_robot()), FromProto(in.covariance())};
  if (in.has_map_from_odom()) estimate.map_from_odom = FromProto(in.map_from_odom());
  return estimate;
}

void SetPosterior(const Posterior& posterior, v1::Posterior* out) {
  for (const PlaceProbability& place : posterior.places) {
    v1::PlaceProbability* bar = out->add_places();
    bar->set_place(place.place);
    bar->set_yaw(place.yaw);
    bar->set_probability(place.probability);
  }
  out->set_other_places(posterior.other_places);
  out->set_nowhere(posterior.nowhere);
}

Posterior PosteriorFrom(const v1::Posterior& in) {
  Posterior posterior{.other_places = in.other_places(), .nowhere = in.nowhere()};
  for (const v1::PlaceProbability& bar : in.places()) {
    posterior.places.push_back({bar.place(), bar.probability(), bar.yaw()});
  }
  return posterior;
}

void SetAdvice(const Advice& advice, v1::Advice* out) {
  out->set_action(static_cast<v1::Action>(advice.action));
  out->set_turn_rad(advice.turn_rad);
  if (advice.target_odom_yaw) out->set_target_odom_yaw(*advice.target_odom_yaw);
  out->set_expected_gain_bits(advice.expected_gain_bits);
}

Advice AdviceFrom(const v1::Advice& in) {
  Advice advice{.turn_rad = in.turn_rad(), .expected_gain_bits = in.expected_gain_bits()};
  if (v1::Action_IsValid(in.action())) advice.action = static_cast<Advice::Action>(in.action());
  if (in.has_target_odom_yaw()) advice.target_odom_yaw = in.target_odom_yaw();
  return advice;
}

}  // namespace

void ToProto(const Answer& answer, v1::Answer* out) {
  out->set_state(static_cast<v1::State>(static_cast<int>(answer.state) + 1));
  out->set_reason(static_cast<v1::Reason>(static_cast<int>(answer.reason) + 1));
  if (answer.estimate) SetEstimate(*answer.estimate, out->mutable_estimate());
  out->set_confidence(answer.confidence);
  out->set_seconds_since_fix(answer.seconds_since_fix);
  out->set_distance_since_fix(answer.distance_since_fix);
  out->set_jumps(answer.jumps);
  SetPosterior(answer.posterior, out->mutable_posterior());
  if (answer.advice.action != Advice::Action::kNone) SetAdvice(answer.advice, out->mutable_advice());
  if (answer.fault != FrameFault::kNone) {
    out->mutable_fault()->set_kind(static_cast<v1::FaultKind>(answer.fault));
    out->mutable_fault()->set_detail(answer.fault_detail);
  }
  out->set_odometry_invalid(answer.warnings.odometry_invalid);
  out->set_camera_misaligned(answer.warnings.camera_misaligned);
}

Answer FromProto(const v1::Answer& answer) {
  Answer out{.confidence = answer.confidence(),
             .seconds_since_fix = answer.seconds_since_fix(),
             .distance_since_fix = answer.distance_since_fix(),
             .jumps = answer.jumps(),
             .posterior = PosteriorFrom(answer.posterior()),
             .advice = AdviceFrom(answer.advice()),
             .fault_detail = answer.fault().detail(),
             .warnings = {answer.odometry_invalid(), answer.camera_misaligned()}};
  if (answer.state() > 0 && answer.state() <= v1::State_MAX) {
    out.state = static_cast<State>(answer.state() - 1);
  }
  if (answer.reason() > 0 && answer.reason() <= v1::Reason_MAX) {
    out.reason = static_cast<Reason>(answer.reason() - 1);
  }
  if (answer.has_estimate()) out.estimate = EstimateFrom(answer.estimate());
  if (answer.has_fault()) {
    const bool known = v1::FaultKind_IsValid(answer.fault().kind());
    out.fault = known ? static_cast<FrameFault>(answer.fault().kind()) : FrameFault::kUndecodable;
  }
  return out;
}

}  // namespace bearings
