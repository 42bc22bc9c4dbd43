#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace bearings::cli {

/// Percentiles of durations in a few KB, however long the run. They are rounded up, by at most 0.5%.
class Histogram {
 public:
  void Add(double ms) {
    const auto bin = static_cast<size_t>(std::ceil(std::log(std::max(ms / kLeastMs, 1.0)) / kLogWidth));
    if (bin >= counts_.size()) counts_.resize(bin + 1);
    ++counts_[bin];
    ++total_;
    max_ms_ = std::max(max_ms_, ms);
  }

  /// By the nearest rank; 0 if nothing was added.
  double Percentile(double percent) const {
    double above = std::ceil(total_ * percent / 100);
    for (size_t bin = 0; bin < counts_.size(); ++bin) {
      above -= counts_[bin];
      if (above <= 0) return std::min(kLeastMs * std::exp(bin * kLogWidth), max_ms_);
    }
    return max_ms_;
  }

 private:
  static constexpr double kLeastMs = 0.001, kLogWidth = 0.0049;

  std::vector<int64_t> counts_;
  int64_t total_ = 0;
  double max_ms_ = 0;
};

}  // namespace bearings::cli
