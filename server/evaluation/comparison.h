#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <span>
#include <string>

#include "core/map/training.h"
#include "server/evaluation/run.h"

namespace bearings::server {

/// One row of a comparison of models.
struct Evaluation {
  std::string name;
  std::optional<int> components;
  std::optional<double> training_s;  ///< CPU time; for a cross-validation, the mean over the folds.
  AccuracyOptions judged_by;
  Tally tally;
};

/// Sets the method and its settings from words such as "kpca kernel=cubic components=9".
absl::Status ParseMethod(const std::string& words, TrainOptions& options);

absl::StatusOr<Evaluation> EvaluateModel(const std::shared_ptr<const Model>& model, const Manifest& frames,
                                         const RunOptions& run);

absl::StatusOr<Evaluation> TrainAndEvaluate(const Manifest& survey, const TrainOptions& training,
                                            const Manifest& frames, const RunOptions& run);

/// Deals the survey's places into folds, and localizes each fold's views one by one in a model of the others.
absl::StatusOr<Evaluation> CrossValidateSurvey(const Manifest& survey, const TrainOptions& training,
                                               int folds, RunOptions run);

/// A table for people, and an array of objects for programs.
std::string ComparisonTable(std::span<const Evaluation> evaluations);
std::string ComparisonJson(std::span<const Evaluation> evaluations);

}  // namespace bearings::server
