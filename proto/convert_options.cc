#include "bearings/v1/robot.pb.h"
#include "proto/convert.h"

namespace bearings {

void ToProto(const OdometryNoise& noise, v1::OdometryNoise* out) {
  out->set_metres_per_metre(noise.metres_per_metre);
  out->set_rad_per_rad(noise.rad_per_rad);
  out->set_rad_per_metre(noise.rad_per_metre);
}

OdometryNoise FromProto(const v1::OdometryNoise& noise) {
  OdometryNoise out;
  if (noise.has_metres_per_metre()) out.metres_per_metre = noise.metres_per_metre();
  if (noise.has_rad_per_rad()) out.rad_per_rad = noise.rad_per_rad();
  if (noise.has_rad_per_metre()) out.rad_per_metre = noise.rad_per_metre();
  return out;
}

void ToProto(const TurnOptions& turn, v1::TurnOptions* out) {
  out->Clear();
  out->set_speed_rad_per_s(turn.speed_rad_per_s);
  out->set_max_turn_rad(turn.max_turn_rad);
  out->set_settle_s(turn.settle_s);
  if (turn.fixed_turn_rad) out->set_fixed_turn_rad(*turn.fixed_turn_rad);
}

TurnOptions FromProto(const v1::TurnOptions& turn) {
  TurnOptions out;
  if (turn.has_speed_rad_per_s()) out.speed_rad_per_s = turn.speed_rad_per_s();
  if (turn.has_max_turn_rad()) out.max_turn_rad = turn.max_turn_rad();
  if (turn.has_settle_s()) out.settle_s = turn.settle_s();
  if (turn.has_fixed_turn_rad()) out.fixed_turn_rad = turn.fixed_turn_rad();
  return out;
}

void ToProto(const Prior& prior, v1::Prior* out) {
  ToProto(prior.map_from_robot, out->mutable_map_from_robot());
  ToProto(prior.covariance, out->mutable_covariance());
  out->set_trusted(prior.trusted);
}

Prior FromProto(const v1::Prior& prior) {
  Prior out{.map_from_robot = FromProto(prior.map_from_robot()), .trusted = prior.trusted()};
  if (prior.has_covariance()) out.covariance = FromProto(prior.covariance());
  return out;
}

}  // namespace bearings
