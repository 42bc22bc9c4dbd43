#pragma once

#include <absl/status/statusor.h>

#include <initializer_list>
#include <string>

namespace bearings {

struct TrainOptions;

/// A method's setting as a number from `low` to `high`, or `otherwise` if it was not given.
absl::StatusOr<double> NumberSetting(const TrainOptions& options, const std::string& name, double low,
                                     double high, double otherwise);
absl::StatusOr<int> CountSetting(const TrainOptions& options, const std::string& name, int most,
                                 int otherwise);

/// The position of a setting among its choices; the first is the default.
absl::StatusOr<int> ChoiceSetting(const TrainOptions& options, const std::string& name,
                                  std::initializer_list<const char*> choices);

}  // namespace bearings
