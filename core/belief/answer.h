#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/pose.h"

namespace bearings {

/// No state is final.
enum class State {
  kSearching,
  kLocalized,  ///< The only state in which the pose is claimed.
  kCoasting,   ///< It was localized, but has had no visual fix for 2 m or 5 s.
  kUnknown,    ///< It has looked all round, or its frames fit nowhere in this map.
};

enum class Reason {
  kNoEvidence,      ///< Searching: no usable frame yet.
  kWeakEvidence,    ///< Searching: no pose fits well enough yet.
  kAmbiguous,       ///< Searching: several places fit.
  kUnconfirmed,     ///< Searching: a restored belief or a prior waits for a frame to confirm it.
  kMatched,         ///< Localized: this frame fits the pose.
  kOdometry,        ///< Localized or coasting: the last fix, carried forward.
  kLookedAllRound,  ///< Unknown.
  kNotInMap,        ///< Unknown.
};

/// Why a frame added no evidence.
enum class FrameFault {
  kNone,
  kUndecodable,
  kWrongShape,     ///< Its shape does not fit the camera.
  kUnknownCamera,  ///< The session has no such camera.
  kDark,
  kBlank,
  kRepeated,    ///< The same image as the last, though odometry has moved: a frozen camera.
  kOutOfOrder,  ///< Its sequence number or time is not after the last one's.
};

/// Trouble with the robot rather than with one frame.
struct Warnings {
  bool odometry_invalid = false;   ///< It was not finite or it jumped, and was not used.
  bool camera_misaligned = false;  ///< The images and the odometry steadily disagree on "ahead".
};

struct Advice {
  enum class Action { kNone, kRotate, kMove };

  Action action = Action::kNone;
  double turn_rad = 0;  ///< What is left to turn, counter-clockwise.
  /// The heading to reach, in the odometry frame. It stays fixed until it is reached or withdrawn.
  std::optional<double> target_odom_yaw;
  double expected_gain_bits = 0;
};

struct PlaceProbability {
  int place = 0;  ///< An index into Map::places().
  double probability = 0;
  double yaw = 0;  ///< The likeliest heading there.
};

/// The places, `other_places` and `nowhere` add up to 1.
struct Posterior {
  std::vector<PlaceProbability> places;  ///< The likeliest first.
  double other_places = 0;
  double nowhere = 0;
};

/// The whole belief. Place p and heading h, centred on 2πh / headings, is at [p * headings + h].
struct PosteriorTable {
  int headings = 0;
  std::vector<float> probabilities;
  double nowhere = 0;
};

struct Estimate {
  Pose2 map_from_robot;
  Covariance covariance{};
  std::optional<Pose2> map_from_odom;
  int view = -1;  ///< The view last matched, an index into Map::views(), or -1.
};

struct Answer {
  State state = State::kSearching;
  Reason reason = Reason::kNoEvidence;
  std::optional<Estimate> estimate;  ///< The best guess, in any state.
  double confidence = 0;             ///< The probability that the estimate is right.
  double seconds_since_fix = 0;
  double distance_since_fix = 0;
  uint32_t jumps = 0;  ///< Rises whenever the claimed pose is not where the last claim and odometry put it.
  Posterior posterior;
  Advice advice;
  FrameFault fault = FrameFault::kNone;
  std::string fault_detail;
  Warnings warnings;
  bool searched = false;  ///< Whether this frame cost a search of the whole map.
  /// For a new frame from a robot that had a pose: the share of the map there that the frame contradicts.
  std::optional<double> misfit;
};

/// Lower-case names, for logs, metrics and results files.
inline const char* Name(State state) {
  constexpr std::array kNames = {"searching", "localized", "coasting", "unknown"};
  return kNames.at(static_cast<size_t>(state));
}

inline const char* Name(Reason reason) {
  constexpr std::array kNames = {"no_evidence", "weak_evidence", "ambiguous",        "unconfirmed",
                                 "matched",     "odometry",      "looked_all_round", "not_in_map"};
  return kNames.at(static_cast<size_t>(reason));
}

inline const char* Name(FrameFault fault) {
  constexpr std::array kNames = {"none", "undecodable", "wrong_shape", "unknown_camera",
                                 "dark", "blank",       "repeated",    "out_of_order"};
  return kNames.at(static_cast<size_t>(fault));
}

}  // namespace bearings
