#include "core/features/appearance/settings.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/formats/status.h"
#include "core/map/training.h"

namespace bearings {

absl::StatusOr<double> NumberSetting(const TrainOptions& options, const std::string& name, double low,
                                     double high, double otherwise) {
  const auto given = options.settings.find(name);
  if (given == options.settings.end()) return otherwise;
  if (double value = 0; absl::SimpleAtod(given->second, &value) && value >= low && value <= high)
    return value;
  return Invalid("--%s is '%s', not a number from %g to %g", name, given->second, low, high);
}

absl::StatusOr<int> CountSetting(const TrainOptions& options, const std::string& name, int most,
                                 int otherwise) {
  ASSIGN_OR_RETURN(const double value, NumberSetting(options, name, 1, most, otherwise));
  if (value != std::floor(value)) return Invalid("--%s is %g, not a whole number", name, value);
  return value;
}

absl::StatusOr<int> ChoiceSetting(const TrainOptions& options, const std::string& name,
                                  std::initializer_list<const char*> choices) {
  const auto given = options.settings.find(name);
  if (given == options.settings.end()) return 0;
  const auto* found = std::find(choices.begin(), choices.end(), given->second);
  if (found != choices.end()) return found - choices.begin();
  return Invalid("--%s is '%s', not one of %s", name, given->second, absl::StrJoin(choices, ", "));
}

}  // namespace bearings
