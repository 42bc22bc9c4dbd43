#pragma once

#include <optional>

#include "core/belief/cameras.h"
#include "core/belief/frame.h"
#include "core/belief/memory.h"

namespace bearings {

struct LocalizerOptions;

/// One frame's pass through the Bayes filter: it chooses how to predict, and how much the image counts.
class FilterStep {
 public:
  FilterStep(const Model& model, const LocalizerOptions& options, Memory& memory)
      : model_(model), options_(options), memory_(memory), fixed_(memory.fixed) {}

  /// Moves the belief by the frame's odometry, if it has any that can be believed.
  void FollowOdometry(const Frame& frame);

  /// Whether an image is the same as the last although the robot has moved.
  bool IsFrozen(int camera, const Fingerprint& fingerprint);

  /// Takes in a usable image that is not frozen. `camera_offset_rad` is as in Outlook.
  void Observe(int camera, const Picture& picture, double camera_offset_rad);

  /// Lets time pass for a frame whose image is of no use.
  void Skip();

  /// Whether the belief took in an image, and whether that took a search of the whole map.
  bool looked() const { return looked_; }
  bool searched() const { return searched_; }
  /// As in Answer.
  std::optional<double> misfit() const { return misfit_; }

 private:
  void MoveUnmeasured();
  /// From 0 to 1: how far an image counts, if its fingerprint differs by `change` from the one `shown`.
  double Novelty(const Memory::Shown& shown, double change, double heading_rad) const;
  /// For a lost robot that stands still. If its picture has changed, it was carried or someone stepped aside,
  /// so all of its evidence goes, or the last frame's. Returns the novelty of the image that replaces it.
  double TakeBackEvidence(int camera, double change);
  void Apply(const Picture& picture, double novelty);

  const Model& model_;
  const LocalizerOptions& options_;
  Memory& memory_;
  Memory::Fixed& fixed_;
  bool measured_ = false, looked_ = false, searched_ = false;
  std::optional<double> misfit_;
};

}  // namespace bearings
