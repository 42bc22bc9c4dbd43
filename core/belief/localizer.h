#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/belief/answer.h"
#include "core/belief/frame.h"
#include "core/belief/options.h"
#include "core/features/method.h"
#include "core/formats/camera.h"
#include "core/image/decode.h"

namespace bearings {

class Model;

struct LocalizerOptions {
  /// At least one. For "as in the survey", pass Model::survey_camera().
  std::vector<Camera> cameras;
  OdometryNoise odometry_noise;
  TurnOptions turn;
  DecisionOptions decision;
  int posterior_places = 5;  ///< How many places an answer lists, at most 100.
  int64_t max_pixels = kMaxImagePixels;
  ViewFilter allowed_views;  ///< Hides views from searches, to test a model on its own survey.
};

/// Everything that is known about one robot: frames in, answers out. It has no clock and no thread, so
/// the same frames always give the same answers. One thread at a time may call it.
class Localizer {
 public:
  /// Refuses options that are out of range, and a camera that the model cannot use.
  static absl::StatusOr<Localizer> Create(std::shared_ptr<const Model> model, LocalizerOptions options);

  Localizer(Localizer&&) noexcept;
  Localizer& operator=(Localizer&&) noexcept;
  ~Localizer();

  /// A bad frame is not an error: the answer names the fault, and the frame's odometry still counts.
  Answer Process(const Frame& frame);

  /// The answer as it stands, without a new frame.
  Answer Current() const;

  /// Forgets where the robot is.
  void Reset();
  /// Forgets where the robot is, even on an error, and starts from a prior that holds as of the next frame.
  /// Nothing is claimed until a frame confirms it.
  absl::Status SetPose(const Prior& prior);
  absl::Status SetTurnOptions(const TurnOptions& turn);
  /// Keeps the belief, but claims nothing until a frame confirms it, and accepts any next sequence
  /// number. For a robot that is back after a dropped link.
  void RequireConfirmation();

  /// Carries the belief over to another model with the same map id. On an error nothing changes.
  absl::Status SwitchModel(std::shared_ptr<const Model> model);

  /// The belief and all else that frames have changed, in a few KB. The options are not included.
  std::string Save() const;
  /// Continues exactly where Save left off, on any model with the same map id. On an error nothing
  /// changes.
  absl::Status Restore(std::string saved);

  /// Costs O(places x headings).
  PosteriorTable Table(int headings) const;

  /// Whether the next frame is expected to be cheap: a check of one pose, not a search.
  bool tracking() const;
  const std::shared_ptr<const Model>& model() const;

 private:
  class Impl;
  explicit Localizer(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace bearings
