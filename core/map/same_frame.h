#pragma once

#include <absl/status/statusor.h>

#include <memory>

namespace bearings {

class Model;
struct Survey;

/// How far a survey's poses typically are from where a model puts its images. The shift includes what
/// the turn leads to beyond the overlap.
struct Misalignment {
  double shift = 0, turn_rad = 0;
};

/// Checks that a survey's poses are in a model's coordinate frame. It localizes up to 2,000 of the images
/// that were taken where the model has views, and refuses if too few are found, or if they, or any stretch of
/// them, are not where the survey says.
absl::StatusOr<Misalignment> CheckSameFrame(const Survey& survey, const std::shared_ptr<const Model>& model);

}  // namespace bearings
