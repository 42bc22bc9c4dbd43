#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "core/features/appearance/pca.h"
#include "core/features/supervised/search.h"

namespace bearings {

struct TrainListener;

/// How features are fitted. The defaults do not overfit.
struct Recipe {
  /// Divide each principal component by sqrt((λ + λ₁) / 2) rather than sqrt(λ). Fully sphered, N samples are
  /// all equally far apart, and any positions at all can be fitted.
  bool shrink = true;
  SearchOptions search{.risk = {.leave_one_out = true}};
  bool supervised = true;   ///< False keeps the leading principal components, as a baseline.
  bool stop_early = false;  ///< When the training risk no longer falls.
  bool refine = false;
};

inline constexpr Recipe kPapersRecipe{
    .shrink = false, .search = {.joint = false, .steps = 100}, .stop_early = true};

/// The paper's kernel width, N^(-2/7).
double KernelWidth(int samples);

/// Inputs in columns, and their positions in rows, with axes of unit variance.
struct Examples {
  Matrix inputs;
  Matrix positions;
};

/// Up to `count` features, the most telling first. Refuses inputs that are all alike.
absl::StatusOr<Basis> FitFeatures(const Examples& examples, int count, const Recipe& recipe);

/// The mean of -log p(true position | features) over the test examples: a row for each number of features
/// from 1, and a column for each width of the kernel on features.
Matrix HeldOutRisks(const Basis& basis, const Matrix& positions, const Examples& test,
                    std::span<const float> widths);

struct Validated {
  int count = 0;
  float width = 0;  ///< Of the kernel on features.
  float risk = 0;
  float usual_gap = 0;  ///< Nine in ten held-out examples are nearer than this, in widths, to some other.
};

/// The number of features, from `least` to `most`, and the width with the lowest risk in a cross-validation
/// that refits everything. `folds` has a number below kFolds for each example, and each number is used.
absl::StatusOr<Validated> CrossValidate(const Examples& examples, std::span<const int> folds, int least,
                                        int most, const Recipe& recipe, const TrainListener& listener);
inline constexpr int kFolds = 5;

}  // namespace bearings
