#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "client/sim/renderer.h"
#include "client/sim/robot.h"
#include "core/belief/localizer.h"
#include "core/map/model.h"
#include "core/map/training.h"

namespace bearings {

inline constexpr Size kImageSize = {160, 120};
inline const Camera kFrontCamera = {FieldOfViewLens{Radians(70)}, Mount{.z = 0.6}};

/// The value, or an exception that gives the error.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

/// Renders a survey and trains on it. The camera in `options` is what training is told.
std::shared_ptr<const Model> Survey(const sim::Renderer& renderer, std::span<const sim::Shot> shots,
                                    const TrainOptions& options, const sim::RecordingOptions& recording = {});

struct SurveyedSite {
  sim::Site site;
  std::shared_ptr<const Model> model;
};

/// Two rooms on a grid, with the front camera. Trained once for each program.
const SurveyedSite& Rooms();

/// How far an answer is from the truth; infinite if it has no estimate.
double ErrorOf(const Answer& answer, const Pose2& truth);

/// Whether it claims a pose beyond a metre or 20°.
bool IsWrongClaim(const Answer& answer, const Pose2& truth);

/// A simulated robot with a localizer of its own. It counts the wrong claims that it is given.
struct Ride {
  Ride(const SurveyedSite& surveyed, const Pose2& start, const sim::RobotOptions& robot = {},
       const LocalizerOptions& options = {.cameras = {kFrontCamera}});

  /// The next frame, with `image` in it, for a test to change before it is sent.
  Frame FrameOf(const GreyImage& image);
  Answer Send(const Frame& frame);

  /// Sends what the camera sees.
  Answer Look();
  /// Follows the tour, looking at each step, and returns every answer.
  std::vector<Answer> Drive(int steps);
  /// Looks, and turns as advised, until no turn is advised.
  Answer Settle();

  Pose2 truth() const { return robot.Now().map_from_robot; }
  double Error(const Answer& answer) const { return ErrorOf(answer, truth()); }

  sim::Robot robot;
  sim::Renderer renderer;
  Localizer localizer;
  uint64_t sequence = 0;
  int wrong_claims = 0;
};

}  // namespace bearings
