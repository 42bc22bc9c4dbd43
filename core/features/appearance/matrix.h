#pragma once

#include <absl/status/statusor.h>

#include <Eigen/Core>
#include <string>

// The linear algebra of the two papers' methods. A matrix of samples has one in each column.

namespace bearings {

class Sections;

using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;
using StoredMatrix = Eigen::Map<const Matrix>;

/// A B, Aᵀ B and Aᵀ A, through BLAS.
Matrix Product(const Matrix& a, const Matrix& b);
Matrix InnerProducts(const Matrix& a, const Matrix& b);
Matrix InnerProducts(const Matrix& a);

void PutMatrix(Sections& sections, const std::string& name, const Matrix& matrix);

/// Refuses another shape, and values that are not finite or are large enough to overflow.
absl::StatusOr<StoredMatrix> GetMatrix(const Sections& sections, const std::string& name, int rows,
                                       int columns);

}  // namespace bearings
