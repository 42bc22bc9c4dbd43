#include "core/features/appearance/matrix.h"

#include <cblas.h>

#include "core/map/sections.h"

namespace bearings {

Matrix Product(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.cols());
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, a.rows(), b.cols(), a.cols(), 1, a.data(), a.rows(),
              b.data(), b.rows(), 0, product.data(), product.rows());
  return product;
}

Matrix InnerProducts(const Matrix& a, const Matrix& b) {
  Matrix products(a.cols(), b.cols());
  cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, a.cols(), b.cols(), a.rows(), 1, a.data(), a.rows(),
              b.data(), b.rows(), 0, products.data(), products.rows());
  return products;
}

Matrix InnerProducts(const Matrix& a) {
  Matrix products(a.cols(), a.cols());
  cblas_ssyrk(CblasColMajor, CblasLower, CblasTrans, a.cols(), a.rows(), 1, a.data(), a.rows(), 0,
              products.data(), products.rows());
  products.triangularView<Eigen::StrictlyUpper>() = products.transpose();
  return products;
}

void PutMatrix(Sections& sections, const std::string& name, const Matrix& matrix) {
  sections.PutArray(name, std::vector<float>(matrix.data(), matrix.data() + matrix.size()));
}

absl::StatusOr<StoredMatrix> GetMatrix(const Sections& sections, const std::string& name, int rows,
                                       int columns) {
  ASSIGN_OR_RETURN(const auto values, sections.Array<float>(name, static_cast<size_t>(rows) * columns));
  StoredMatrix matrix(values.data(), rows, columns);
  if (!(matrix.array().abs() < 1e9f).all()) return Sections::Inconsistent(name);
  return matrix;
}

}  // namespace bearings
