#include "core/map/map.h"

#include <limits>

#include "core/map/map_info.h"
#include "core/map/median.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// Views nearer together than this share of the tolerance were taken on one spot.
constexpr double kSameSpot = 0.2;

}  // namespace

std::string UnnamedPlace(size_t number) { return absl::StrFormat("#%d", number); }

void Map::Texts::Store(const std::vector<std::string>& texts, const std::string& name, Sections& sections) {
  std::vector<uint64_t> ends;
  ends.reserve(texts.size());
  for (const std::string& text : texts) ends.push_back((ends.empty() ? 0 : ends.back()) + text.size());
  std::vector<char> bytes;
  bytes.reserve(ends.empty() ? 0 : ends.back());
  for (const std::string& text : texts) bytes.insert(bytes.end(), text.begin(), text.end());
  sections.PutArray(name, std::move(bytes));
  sections.PutArray(name + ".ends", std::move(ends));
}

absl::StatusOr<Map::Texts> Map::Texts::Open(const Sections& sections, const std::string& name) {
  Texts texts;
  ASSIGN_OR_RETURN(texts.bytes, sections.Text(name));
  ASSIGN_OR_RETURN(texts.ends, sections.Array<uint64_t>(name + ".ends"));
  if (texts.ends.empty() || !std::ranges::is_sorted(texts.ends) || texts.ends.back() != texts.bytes.size()) {
    return Sections::Inconsistent(name);
  }
  return texts;
}

std::string_view Map::Texts::operator[](size_t index) const {
  const uint64_t start = index == 0 ? 0 : ends[index - 1];
  return bytes.substr(start, ends[index] - start);
}

void Map::Store(Contents contents, Sections& sections) {
  sections.PutText("map.info", MapInfoToJson(contents.info));
  sections.PutArray("map.views", std::move(contents.views));
  Texts::Store(contents.place_names, "map.places", sections);
  Texts::Store(contents.source_names, "map.sources", sections);
  Texts::Store(contents.thumbnails, "map.thumbnails", sections);
}

absl::StatusOr<Map> Map::Open(const Sections& sections) {
  Map map;
  map.sections_ = std::make_shared<const Sections>(sections);
  ASSIGN_OR_RETURN(const std::string_view info, sections.Text("map.info"));
  ASSIGN_OR_RETURN(map.info_, MapInfoFromJson(info));
  ASSIGN_OR_RETURN(map.source_names_, Texts::Open(sections, "map.sources"));
  ASSIGN_OR_RETURN(map.thumbnails_, Texts::Open(sections, "map.thumbnails"));
  ASSIGN_OR_RETURN(map.views_, sections.Array<View>("map.views", map.source_names_.ends.size()));
  if (map.views_.size() > kMaxViews || map.thumbnails_.ends.size() != map.views_.size()) {
    return Sections::Inconsistent("map.views");
  }
  ASSIGN_OR_RETURN(const Texts place_names, Texts::Open(sections, "map.places"));
  RETURN_IF_ERROR(map.GroupIntoPlaces(place_names));

  std::vector<Pose2> poses;
  poses.reserve(map.views_.size());
  for (const View& view : map.views_) poses.push_back(view.pose);
  map.grid_ = PositionGrid(poses, 2 * map.info_.tolerance);
  map.MeasureSpacing();
  return map;
}

absl::Status Map::GroupIntoPlaces(const Texts& names) {
  places_.resize(names.ends.size());
  for (int i = 0; i < view_count(); ++i) {
    const auto& [id, pose, place, survey] = views_[i];
    if (!(std::abs(pose.x) <= kMaxCoordinate && std::abs(pose.y) <= kMaxCoordinate &&
          std::abs(pose.yaw) <= kPi) ||
        static_cast<size_t>(place) >= places_.size() || static_cast<size_t>(survey) >= info_.surveys.size() ||
        (i > 0 && survey < views_[i - 1].survey)) {
      return Sections::Inconsistent("map.views");
    }
    places_[place].views.push_back(i);
    places_[place].x += pose.x;
    places_[place].y += pose.y;
  }
  for (size_t i = 0; i < places_.size(); ++i) {
    Place& place = places_[i];
    if (place.views.empty()) return Sections::Inconsistent("map.places");
    place.name = names[i];
    place.x /= place.views.size();
    place.y /= place.views.size();
  }
  return absl::OkStatus();
}

void Map::MeasureSpacing() {
  constexpr int kSamples = 501;
  constexpr double kNone = std::numeric_limits<double>::infinity();
  const double same_spot = kSameSpot * info_.tolerance;
  std::vector<double> gaps, turns, steps;
  for (int sample = 0; sample < std::min(kSamples, view_count()); ++sample) {
    const int i = static_cast<int>(int64_t{sample} * view_count() / std::min(kSamples, view_count()));
    const Pose2& pose = views_[i].pose;
    double gap = kNone, turn = kNone;
    for (double radius = 2 * info_.tolerance; gap == kNone && radius < 1e4 * info_.tolerance; radius *= 4) {
      grid_.ForEachNear(pose, radius, [&](int other) {
        if (views_[other].survey != views_[i].survey) return;
        const double apart = Distance(pose, views_[other].pose), angle = HeadingGap(pose, views_[other].pose);
        if (apart > same_spot) gap = std::min(gap, apart);
        if (apart <= same_spot && angle > Radians(3) && angle < Radians(135)) turn = std::min(turn, angle);
      });
    }
    gaps.push_back(gap == kNone ? info_.tolerance : gap);
    turns.push_back(turn == kNone ? 0 : turn);
    if (i + 1 < view_count()) steps.push_back(Distance(pose, views_[i + 1].pose));
  }
  spacing_ = Median(gaps);
  heading_step_rad_ = Median(turns);
  // On a route, the next view is about as near as any. Turns on a spot and scattered poses are not routes.
  const double step = Median(steps);
  const bool is_route =
      step > 0.01 * spacing_ && step < 4 * spacing_ && (heading_step_rad_ == 0 || step > same_spot);
  longest_step_ = is_route ? 5 * std::max(step, spacing_) : -1;
}

std::string_view Map::SourceName(int view) const { return source_names_[view]; }

std::string_view Map::Thumbnail(int view) const { return thumbnails_[view]; }

std::vector<int> Map::ViewsNear(const Pose2& position, double radius) const {
  std::vector<int> found;
  grid_.ForEachNear(position, radius, [&](int view) { found.push_back(view); });
  return found;
}

int Map::NearestView(const Pose2& pose, double radius, double metres_per_rad) const {
  int nearest = -1;
  double least = std::numeric_limits<double>::infinity();
  grid_.ForEachNear(pose, radius, [&](int view) {
    const Pose2& other = views_[view].pose;
    const double cost = Distance(pose, other) + metres_per_rad * HeadingGap(pose, other);
    if (cost < least) {
      least = cost;
      nearest = view;
    }
  });
  return nearest;
}

bool Map::LeadsToNext(int view) const {
  return view >= 0 && view + 1 < view_count() && views_[view].survey == views_[view + 1].survey &&
         Distance(views_[view].pose, views_[view + 1].pose) <= longest_step_;
}

}  // namespace bearings
