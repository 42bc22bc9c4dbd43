#pragma once

#include <absl/status/status.h>

#include <memory>

namespace bearings {

class Model;
struct Survey;

/// Whether a survey's poses are in a model's coordinate frame. It localizes up to 300 of the survey's
/// images in the model, and refuses if too few are found there or they are not where the survey says.
absl::Status CheckAgreement(const Survey& survey, const std::shared_ptr<const Model>& model);

}  // namespace bearings
