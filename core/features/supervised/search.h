#pragma once

#include "core/features/appearance/matrix.h"
#include "core/features/supervised/risk.h"

// Orthonormal directions in a space of sphered samples, chosen to minimise the risk. Samples and positions
// are in rows, as for Risk; directions are in columns.

namespace bearings {

struct SearchOptions {
  RiskOptions risk;
  bool joint = true;  ///< Whether a new feature is scored with the earlier ones, or alone as in the paper.
  int steps = 30;     ///< Of BFGS, for each feature.
};

/// Adds one direction at a time, each from the best canonical correlation with an axis of position. It stops
/// at `most`, when no direction is left, or, with `stop_early`, when the risk no longer falls.
Matrix SearchGreedily(const Matrix& samples, const Matrix& positions, int most, bool stop_early,
                      const SearchOptions& options);

/// The paper's open proposal: moves all the directions at once, keeping them orthonormal.
Matrix RefineJointly(const Matrix& samples, const Matrix& positions, const Matrix& directions,
                     const SearchOptions& options);

/// The risk as a function of unconstrained vectors V, which stand for an orthonormal basis W of their span in
/// the complement of the earlier directions. It borrows its arguments.
class SpanRisk {
 public:
  SpanRisk(const Matrix& samples, const Matrix& earlier, const Risk& risk)
      : samples_(samples), earlier_(earlier), risk_(risk) {}

  Matrix Basis(const Matrix& vectors) const;
  double Evaluate(const Matrix& vectors, Matrix& gradient) const;

 private:
  Matrix InComplement(const Matrix& vectors) const;

  const Matrix &samples_, &earlier_;
  const Risk& risk_;
};

}  // namespace bearings
