#include "core/features/methods.h"

#include <absl/strings/escaping.h>

#include "core/features/eigenspace/eigenspace.h"
#include "core/features/fast/fast.h"
#include "core/features/supervised/supervised.h"
#include "core/formats/status.h"

namespace bearings {

std::span<const MethodEntry> Methods() {
  static const std::vector<MethodEntry> kMethods = {
      FastMethod(), KernelPcaMethod(), PcaMethod(), ApexMethod(), SupervisedMethod(),
  };
  return kMethods;
}

absl::StatusOr<const MethodEntry*> FindMethod(const std::string& name) {
  std::string known;
  for (const MethodEntry& method : Methods()) {
    if (method.name == name) return &method;
    known += (known.empty() ? "" : ", ") + method.name;
  }
  return Invalid("unknown method \"%s\": this release has %s", absl::CEscape(name.substr(0, 64)), known);
}

}  // namespace bearings
