#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/camera.h"
#include "core/formats/pose.h"
#include "core/map/position_grid.h"

namespace bearings {

class Sections;

inline constexpr int kMaxViews = 1'000'000;
inline constexpr double kMaxCoordinate = 1e9;
inline constexpr double kMinTolerance = 1e-3, kMaxTolerance = 1e6;

/// One image of a survey.
struct View {
  uint64_t id = 0;  ///< Stays the same in every model that holds this view.
  Pose2 pose;       ///< map_from_robot.
  int32_t place = 0;
  int32_t survey = 0;  ///< Views are in the order of their surveys.
};

/// A spot on the floor, and the views taken there.
struct Place {
  std::string name;
  double x = 0, y = 0;
  std::vector<int> views;
};

/// An unnamed place reaches this share of the tolerance from its first view, so all of it is "right".
inline constexpr double kPlaceRadius = 0.39;
std::string UnnamedPlace(size_t number);

struct SurveyInfo {
  std::string name;
  Camera camera;
  Size image_size;  ///< Of the original images.
};

struct MapInfo {
  std::string id;          ///< Names the coordinate frame.
  double tolerance = 0.5;  ///< The distance within which an answer is right.
  bool metric = true;      ///< False if positions only count frames along a route.
  bool headings_known = true;
  std::vector<SurveyInfo> surveys;
};

/// What a survey says about a site, whatever the method: views, places, and which lie near which.
/// Immutable, so any thread may read it.
class Map {
 public:
  struct Contents {
    MapInfo info;
    std::vector<View> views;
    std::vector<std::string> place_names, source_names, thumbnails;
  };

  static void Store(Contents contents, Sections& sections);
  static absl::StatusOr<Map> Open(const Sections& sections);

  const MapInfo& info() const { return info_; }
  std::span<const View> views() const { return views_; }
  const View& view(int index) const { return views_[index]; }
  int view_count() const { return static_cast<int>(views_.size()); }
  std::span<const Place> places() const { return places_; }

  /// The image's name in its survey's manifest.
  std::string_view SourceName(int view) const;
  /// A JPEG of the whole view with about 20,000 pixels, enough to train again and to draw reports.
  std::string_view Thumbnail(int view) const;

  /// The median distance from a view to the nearest of its survey that was taken on another spot.
  double spacing() const { return spacing_; }
  /// The median angle from a view to the next on its spot; 0 if spots have one heading each.
  double heading_step_rad() const { return heading_step_rad_; }

  /// The views within `radius` of a position, in no particular order. Costs O(views found).
  std::vector<int> ViewsNear(const Pose2& position, double radius) const;

  /// The view taken nearest to a pose, counting a radian as `metres_per_rad`; -1 if none is in `radius`.
  int NearestView(const Pose2& pose, double radius, double metres_per_rad) const;

  /// Whether the survey was driven, rather than made of turns on a grid or scattered poses.
  bool is_route() const { return longest_step_ >= 0; }

  /// Whether the survey went straight on from this view to the next one, as on a driven route.
  bool LeadsToNext(int view) const;

 private:
  struct Texts {
    std::string_view bytes;
    std::span<const uint64_t> ends;
    static void Store(const std::vector<std::string>& texts, const std::string& name, Sections& sections);
    static absl::StatusOr<Texts> Open(const Sections& sections, const std::string& name);
    std::string_view operator[](size_t index) const;
  };

  Map() = default;
  absl::Status GroupIntoPlaces(const Texts& names);
  void MeasureSpacing();

  std::shared_ptr<const Sections> sections_;
  MapInfo info_;
  std::span<const View> views_;
  std::vector<Place> places_;
  Texts source_names_, thumbnails_;
  PositionGrid grid_;
  double spacing_ = 0, heading_step_rad_ = 0, longest_step_ = 0;
};

}  // namespace bearings
