#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/belief/answer.h"
#include "core/belief/frame.h"
#include "core/belief/options.h"
#include "proto/model_notice.h"

namespace bearings::client {

/// The server's answer to one frame.
struct Reply {
  uint64_t sequence = 0;
  double time_s = 0;                 ///< The frame's own.
  std::optional<Odometry> odometry;  ///< The frame's own.
  Answer answer;
  std::vector<std::string> place_names;  ///< For each place of the answer's posterior.
  std::string version, map_id;
  ModelNotice model_notice = ModelNotice::kNone;
  int dropped = 0;  ///< Frames since the last reply that got none, here or on the server.
};

struct CurrentPose {
  Pose2 map_from_robot;
  Covariance covariance{};
  bool claimed = false;  ///< Act on the pose only if this is set.
  double age_s = 0;      ///< Of the frame that it rests on.
};

/// Whether a later reading of exactly zero means that odometry has restarted without saying so.
bool IsFarFromZero(const Odometry& odometry);

/// Carries a reply's pose forward on odometry, and grows its covariance to match. The pose is claimed
/// only if the reply was `localized`, is at most `max_age_s` old, and odometry has neither restarted nor
/// jumped since. For a robot without odometry it is the reply's own pose, claimed for 0.25 s at most.
/// Nothing if the reply has no pose for its own frame.
std::optional<CurrentPose> CarryForward(const Reply& reply, double now_s,
                                        const std::optional<Odometry>& odometry, const OdometryNoise& noise,
                                        double max_age_s);

}  // namespace bearings::client
