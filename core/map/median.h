#pragma once

#include <algorithm>
#include <vector>

namespace bearings {

/// The value below which `share` of the values lie; 0 if there are none.
template <typename T>
T Quantile(std::vector<T> values, double share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + std::min<size_t>(values.size() - 1, share * values.size());
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

template <typename T>
T Median(std::vector<T> values) {
  return Quantile(std::move(values), 0.5);
}

}  // namespace bearings
