#include "core/map/revision.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/features/methods.h"
#include "core/image/decode.h"
#include "core/map/merge.h"
#include "core/map/model.h"
#include "core/map/parallel.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

absl::StatusOr<std::vector<int>> ViewsThatStay(const Map& map, const Changes& changes) {
  std::vector<std::string> names;
  for (const SurveyInfo& survey : map.info().surveys) names.push_back(survey.name);
  // The first survey stays for its camera when its views have gone, and then there is nothing left to drop.
  const std::span droppable = std::span(names).subspan(map.views().front().survey);
  const auto listed = [](const auto& list, const std::string& name) {
    return std::ranges::count(list, name) > 0;
  };
  for (const std::string& name : changes.dropped_surveys) {
    if (!listed(droppable, name)) {
      return Invalid("the model has no survey \"%s\". It has: %s", name, absl::StrJoin(droppable, ", "));
    }
  }
  for (size_t i = 0; i < changes.dropped_regions.size(); ++i) {
    const auto inside = [&](const View& view) { return changes.dropped_regions[i].Holds(view.pose); };
    if (std::ranges::none_of(map.views(), inside))
      return Invalid("region %d holds none of the model's views", i + 1);
  }
  std::vector<int> kept;
  for (int i = 0; i < map.view_count(); ++i) {
    const View& view = map.view(i);
    if (!listed(changes.dropped_surveys, names[view.survey]) && !AnyHolds(changes.dropped_regions, view.pose))
      kept.push_back(i);
  }
  return kept;
}

absl::Status CheckFits(const Map::Contents& added, const Model& model, const Map::Contents& kept) {
  const MapInfo& info = kept.info;
  if (info.surveys.size() >= kMaxSurveys || kept.views.size() + added.views.size() > kMaxViews) {
    return Invalid("a model holds at most %d surveys and %d views. Drop an old survey first.", kMaxSurveys,
                   kMaxViews);
  }
  if (std::ranges::count(kept.views, added.views.back().id, &View::id) > 0) {
    return Invalid("the model already holds this survey");
  }
  const SurveyInfo &first = info.surveys.front(), &survey = added.info.surveys.front();
  if (!model.method().traits().has_geometry &&
      (survey.camera != first.camera || WorkingSize(survey) != WorkingSize(first))) {
    return Invalid(
        "the model has no geometry, so a survey that is added needs the first one's lens, mount and shape of "
        "image");
  }
  if (info.headings_known && !added.info.headings_known)
    return Invalid("the model has headings, and the survey has none");
  return absl::OkStatus();
}

/// The manifest's file name. If that is taken, its folder's goes in front, and then a number behind.
std::string UnusedName(const std::filesystem::path& manifest, const std::vector<SurveyInfo>& surveys) {
  const auto taken = [&](const std::string& name) {
    return std::ranges::count(surveys, name, &SurveyInfo::name) > 0;
  };
  if (!taken(manifest.filename())) return manifest.filename();
  const std::string longer =
      std::filesystem::absolute(manifest).parent_path().filename() / manifest.filename();
  std::string name = longer;
  for (int n = 2; taken(name); ++n) name = absl::StrFormat("%s-%d", longer, n);
  return name;
}

absl::StatusOr<std::vector<GreyImage>> DecodeThumbnails(const Map::Contents& map) {
  std::vector<GreyImage> images(map.views.size());
  ParallelFor(static_cast<int>(images.size()), [&](int view) {
    if (auto image = Decode({.bytes = map.thumbnails[view]}); image.ok())
      images[view] = std::move(image->grey);
  });
  for (size_t view = 0; view < images.size(); ++view) {
    if (images[view].size != WorkingSize(map.info.surveys[map.views[view].survey]))
      return Sections::Inconsistent("map.thumbnails");
  }
  return images;
}

}  // namespace

absl::StatusOr<Sections> Revise(const std::shared_ptr<const Model>& model, const Changes& changes,
                                TrainOptions options) {
  ASSIGN_OR_RETURN(const MethodEntry* method, FindMethod(model->method_name()));
  RETURN_IF_ERROR(RecallMethod(model->sections(), options));
  options.tolerance = model->map().info().tolerance;
  Revision revision{*model};
  ASSIGN_OR_RETURN(revision.kept_views, ViewsThatStay(model->map(), changes));
  if (revision.kept_views.empty() && !changes.added)
    return Invalid("that would drop every view of the model");
  if (const int dropped = model->map().view_count() - static_cast<int>(revision.kept_views.size());
      dropped > 0)
    options.listener.note(absl::StrFormat("Dropping %d of %d views.", dropped, model->map().view_count()));
  Map::Contents contents = Select(model->map(), revision.kept_views);
  ASSIGN_OR_RETURN(std::vector<GreyImage> images, DecodeThumbnails(contents));

  if (changes.added) {
    ASSIGN_OR_RETURN(Survey survey, LoadSurvey(*changes.added, options));
    RETURN_IF_ERROR(CheckFits(survey.contents, *model, contents));
    ASSIGN_OR_RETURN(const Misalignment misalignment, CheckSameFrame(survey, model));
    survey.contents.info.surveys.front().name = UnusedName(changes.added->path, contents.info.surveys);
    Sections own;
    Map::Store(survey.contents, own);
    ASSIGN_OR_RETURN(Map map, Map::Open(own));
    Append(std::move(survey.contents), contents);
    options.listener.note(absl::StrFormat(
        "Adding %d views as %s. They are off the map's frame by about %.3f and %.2f°.", map.view_count(),
        contents.info.surveys.back().name, misalignment.shift, Degrees(misalignment.turn_rad)));
    std::ranges::move(survey.images, std::back_inserter(images));
    revision.added = {std::move(map), std::span(images).subspan(revision.kept_views.size()), misalignment};
  }

  Sections sections;
  StoreMethod(options, sections);
  Map::Store(std::move(contents), sections);
  ASSIGN_OR_RETURN(const Map map, Map::Open(sections));
  RETURN_IF_ERROR(method->revise ? method->revise(map, images, revision, options, sections)
                                 : method->train(map, images, options, sections));
  return sections;
}

}  // namespace bearings
