#pragma once

#include <optional>

#include "client/reply.h"

namespace bearings::client {

/// What PoseAt rests on: the last reply whose pose is for its own frame. It has no lock of its own.
class PoseKeeper {
 public:
  void Take(const Reply& reply) {
    if (reply.answer.fault != FrameFault::kOutOfOrder) base_ = reply;
  }

  void Forget() { base_.reset(); }

  /// Odometry that restarts unannounced shows it only while it reads zero, so that moment is remembered.
  void Note(double time_s, const std::optional<Odometry>& odometry) {
    if (odometry && odometry->odom_from_robot == Pose2{}) zero_at_s_ = time_s;
  }

  std::optional<CurrentPose> At(double now_s, std::optional<Odometry> odometry, const OdometryNoise& noise,
                                double max_age_s) {
    Note(now_s, odometry);
    if (!base_) return std::nullopt;
    const bool zero_since = zero_at_s_ && base_->time_s <= *zero_at_s_ && *zero_at_s_ <= now_s;
    if (zero_since && base_->odometry && IsFarFromZero(*base_->odometry)) odometry.reset();
    return CarryForward(*base_, now_s, odometry, noise, max_age_s);
  }

 private:
  std::optional<Reply> base_;
  std::optional<double> zero_at_s_;
};

}  // namespace bearings::client
