#include "core/assessment/areas.h"

#include <algorithm>

#include "core/map/model.h"

namespace bearings {
namespace {

/// Gives up, with one group too many, as soon as there are more than `most`.
Grouping GroupWithin(const Map& map, double radius, size_t most) {
  Grouping groups{radius, {}, std::vector<int>(map.view_count(), -1)};
  for (int view = 0; view < map.view_count() && groups.firsts.size() <= most; ++view) {
    if (groups.group_of_view[view] >= 0) continue;
    for (const int near : map.ViewsNear(map.view(view).pose, radius)) {
      if (groups.group_of_view[near] < 0) groups.group_of_view[near] = static_cast<int>(groups.firsts.size());
    }
    groups.firsts.push_back(view);
  }
  return groups;
}

}  // namespace

Grouping GroupViews(const Map& map, size_t most) {
  most = std::max<size_t>(most, 1);
  Grouping groups = GroupWithin(map, 0.45 * map.spacing(), most);
  while (groups.firsts.size() > most) groups = GroupWithin(map, 1.3 * groups.radius, most);
  return groups;
}

absl::StatusOr<AreaTrials> TryAreas(const std::shared_ptr<const Model>& model,
                                    const TrainListener& listener) {
  constexpr size_t kMostViewsSearched = 400'000'000, kFewestTrials = 1000, kMostTrials = 8000,
                   kTrialsInAnArea = 8;
  const Map& map = model->map();
  const size_t view_count = map.view_count();
  const size_t budget = std::clamp(kMostViewsSearched / view_count, kFewestTrials, kMostTrials);
  AreaTrials result{GroupViews(map, std::min(budget, view_count) / kTrialsInAnArea)};
  const size_t area_count = result.areas.firsts.size();

  std::vector<std::vector<int>> members(area_count);
  for (const int view : KeptViews(*model)) members[result.areas.group_of_view[view]].push_back(view);
  std::vector<int> views;
  for (const std::vector<int>& area : members) {
    std::ranges::copy(SpreadSample(area, view_count <= budget ? area.size() : budget / area_count),
                      std::back_inserter(views));
  }
  ASSIGN_OR_RETURN(const std::vector<Trial> trials,
                   RunTrials(model, views, Conditions::kAsSurveyed, listener));
  result.by_area.resize(area_count);
  for (const Trial& trial : trials) result.by_area[result.areas.group_of_view[trial.view]].push_back(trial);
  return result;
}

}  // namespace bearings
