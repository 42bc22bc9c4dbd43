#include "core/map/training.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "core/features/methods.h"
#include "core/map/model.h"
#include "core/map/same_frame.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

absl::Status CheckOptions(const TrainOptions& options, const MethodEntry& method) {
  RETURN_IF_ERROR(Validate(options.camera));
  if (!(options.tolerance >= kMinTolerance && options.tolerance <= kMaxTolerance)) {
    return Invalid("the tolerance is %g, outside %g..%g", options.tolerance, kMinTolerance, kMaxTolerance);
  }
  for (const auto& [name, value] : options.settings) {
    if (std::ranges::find(method.settings, name, &MethodSetting::name) == method.settings.end()) {
      return Invalid("method %s has no setting --%s", method.name, name);
    }
  }
  return absl::OkStatus();
}

}  // namespace

void StoreMethod(const TrainOptions& options, Sections& sections) {
  sections.PutText("method", options.method);
  sections.PutText("method.settings", absl::StrJoin(options.settings, "\n", absl::PairFormatter("=")));
}

absl::Status RecallMethod(const Sections& sections, TrainOptions& options) {
  ASSIGN_OR_RETURN(options.method, sections.Text("method"));
  ASSIGN_OR_RETURN(const std::string_view settings, sections.Text("method.settings"));
  options.settings.clear();
  for (const absl::string_view line : absl::StrSplit(std::string(settings), '\n', absl::SkipEmpty()))
    options.settings.insert(std::pair<std::string, std::string>(absl::StrSplit(line, '=')));
  return absl::OkStatus();
}

absl::StatusOr<Sections> Train(const Manifest& manifest, const TrainOptions& options) {
  ASSIGN_OR_RETURN(const MethodEntry* method, FindMethod(options.method));
  RETURN_IF_ERROR(CheckOptions(options, *method));
  ASSIGN_OR_RETURN(Survey survey, LoadSurvey(manifest, options));
  if (options.same_frame_as) {
    RETURN_IF_ERROR(CheckSameFrame(survey, options.same_frame_as).status());
    survey.contents.info.id = options.same_frame_as->map().info().id;
  }
  Sections sections;
  StoreMethod(options, sections);
  Map::Store(std::move(survey.contents), sections);
  ASSIGN_OR_RETURN(const Map map, Map::Open(sections));
  RETURN_IF_ERROR(method->train(map, survey.images, options, sections));
  return sections;
}

}  // namespace bearings
