#include "core/map/merge.h"

#include <algorithm>
#include <map>

namespace bearings {
namespace {

/// The new number of an item that is kept. The first call for it adds it to `kept`.
template <typename T>
int Renumber(int old, const T& item, std::map<int, int>& numbers, std::vector<T>& kept) {
  const auto [entry, is_new] = numbers.try_emplace(old, kept.size());
  if (is_new) kept.push_back(item);
  return entry->second;
}

}  // namespace

Map::Contents Select(const Map& map, std::span<const int> views) {
  Map::Contents kept{.info = map.info()};
  kept.info.surveys.resize(1);
  std::map<int, int> places, surveys = {{0, 0}};
  for (const int index : views) {
    View view = map.view(index);
    view.place = Renumber(view.place, map.places()[view.place].name, places, kept.place_names);
    view.survey = Renumber(view.survey, map.info().surveys[view.survey], surveys, kept.info.surveys);
    kept.views.push_back(view);
    kept.source_names.emplace_back(map.SourceName(index));
    kept.thumbnails.emplace_back(map.Thumbnail(index));
  }
  return kept;
}

void Append(Map::Contents survey, Map::Contents& map) {
  std::vector<Pose2> poses;
  poses.reserve(map.views.size());
  for (const View& view : map.views) poses.push_back(view.pose);
  const PositionGrid grid(poses, map.info.tolerance);
  std::map<std::string, int> by_name;
  for (int place = 0; place < std::ssize(map.place_names); ++place)
    by_name.emplace(map.place_names[place], place);

  size_t number = map.place_names.size();
  const auto place_for = [&](const View& first) {
    std::string name = survey.place_names[first.place];
    if (name == UnnamedPlace(first.place)) {
      int on_the_spot = -1;
      grid.ForEachNear(first.pose, kPlaceRadius * map.info.tolerance,
                       [&](int other) { on_the_spot = map.views[other].place; });
      if (on_the_spot >= 0) return on_the_spot;
      for (name = UnnamedPlace(number); by_name.contains(name);) name = UnnamedPlace(++number);
    }
    const auto [entry, is_new] = by_name.try_emplace(name, map.place_names.size());
    if (is_new) map.place_names.push_back(name);
    return entry->second;
  };
  std::vector<int> places(survey.place_names.size(), -1);
  for (View view : survey.views) {
    if (places[view.place] < 0) places[view.place] = place_for(view);
    view.place = places[view.place];
    view.survey = static_cast<int32_t>(map.info.surveys.size());
    map.views.push_back(view);
  }
  map.info.surveys.push_back(std::move(survey.info.surveys.front()));
  std::ranges::move(survey.source_names, std::back_inserter(map.source_names));
  std::ranges::move(survey.thumbnails, std::back_inserter(map.thumbnails));
}

}  // namespace bearings
