#include "core/features/fast/geometry/scene.h"

#include <algorithm>

#include "core/map/map.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// A view that a frame might be aligned to, with its offset from the frame in reaches and fields of view.
struct Option {
  double cost;
  int view;
  double east, north, turn;
};

std::vector<int> ChooseVaried(std::span<Option> options, int count) {
  constexpr double kWorthOfVariety = 0.22;
  std::vector<int> views;
  while (std::ssize(views) < count && !options.empty()) {
    std::swap(options.front(), *std::ranges::min_element(options, {}, &Option::cost));
    const Option& chosen = options.front();
    views.push_back(chosen.view);
    options = options.subspan(1);
    // Errors of depth and of pose cancel between views on opposite sides.
    for (Option& option : options) {
      const double apart = std::abs(option.east - chosen.east) + std::abs(option.north - chosen.north) +
                           std::abs(option.turn - chosen.turn);
      option.cost -= kWorthOfVariety * apart;
    }
  }
  return views;
}

}  // namespace

void Scene::Store(std::vector<Eye> eyes, std::span<const ViewPoints> points, std::vector<Twins> twins,
                  Sections& sections) {
  std::vector<uint32_t> starts = {0};
  for (const ViewPoints& view : points) {
    for (const std::vector<Point>& level : view) starts.push_back(starts.back() + level.size());
  }
  std::vector<Point> all;
  all.reserve(starts.back());
  for (const ViewPoints& view : points) {
    for (const std::vector<Point>& level : view) all.insert(all.end(), level.begin(), level.end());
  }
  sections.PutArray("scene.eyes", std::move(eyes));
  sections.PutArray("scene.twins", std::move(twins));
  sections.PutArray("scene.starts", std::move(starts));
  sections.PutArray("scene.points", std::move(all));
}

absl::StatusOr<Scene> Scene::Open(const Sections& sections, const Map& map, const CanvasShape& shape) {
  Scene scene(shape);
  scene.sections_ = std::make_shared<const Sections>(sections);
  scene.views_ = map.views().data();
  scene.several_surveys_ = map.views().front().survey != map.views().back().survey;
  const size_t views = map.view_count();
  ASSIGN_OR_RETURN(scene.eyes_, sections.Array<Eye>("scene.eyes", views));
  ASSIGN_OR_RETURN(scene.twins_, sections.Array<Twins>("scene.twins", views));
  ASSIGN_OR_RETURN(scene.starts_, sections.Array<uint32_t>("scene.starts", views * kLevels + 1));
  ASSIGN_OR_RETURN(scene.points_, sections.Array<Point>("scene.points", scene.starts_.back()));
  if (!std::ranges::is_sorted(scene.starts_)) return Sections::Inconsistent("scene.starts");
  std::vector<Pose2> poses;
  for (int view = 0; view < map.view_count(); ++view) {
    const Eye& eye = scene.eyes_[view];
    if (!(Distance(eye.pose, map.view(view).pose) < 1e4 && std::abs(eye.pose.yaw) <= kPi &&
          std::abs(eye.pitch) < 1 && std::abs(eye.roll) < 1 && std::abs(eye.height) < 1e4)) {
      return Sections::Inconsistent("scene.eyes");
    }
    for (const Twin& twin : scene.twins_[view]) {
      if (!(Distance(twin.eye, {}) < 10 * kMaxCoordinate && std::abs(twin.eye.yaw) <= kPi))
        return Sections::Inconsistent("scene.twins");
    }
    poses.push_back(eye.pose);
    for (int level = 0; level < kLevels; ++level) {
      if (std::ssize(scene.Points(view, level)) > kMostPoints[level])
        return Sections::Inconsistent("scene.starts");
    }
  }
  constexpr double kIndoorReach = 2.2;  // Beyond this, what is a few metres away no longer looks the same.
  scene.reach_ = std::max(kIndoorReach, 2.0 * map.spacing());
  scene.grid_ = PositionGrid(poses, scene.reach_ / 2);
  return scene;
}

std::span<const Point> Scene::Points(int view, int level) const {
  const size_t at = static_cast<size_t>(view) * kLevels + level;
  return points_.subspan(starts_[at], starts_[at + 1] - starts_[at]);
}

std::vector<std::vector<int>> Scene::ViewsFor(const Pose2& eye, const CanvasShape& camera, int count,
                                              const ViewFilter& allowed) const {
  constexpr size_t kFewestPoints = 12;
  // A view costs its distance in reaches, plus this much of the share of the frame that its turn loses.
  constexpr double kCostOfTurning = 0.7, kMostLost = 0.75;
  // A view that is turned by more than this shows nothing of the frame.
  const double widest = (shape_.WidthRad() + camera.WidthRad()) / 2;
  const double free_turn =
      shape_.wraps || camera.wraps ? kPi : std::abs(shape_.WidthRad() - camera.WidthRad()) / 4;
  std::vector<Option> options;
  // Most poses have views close by, and a small circle is cheap to search.
  for (const double radius : {reach_ / 3, reach_}) {
    if (several_surveys_ && radius < reach_) continue;
    options.clear();
    int close = 0;
    grid_.ForEachNear(eye, radius, [&](int view) {
      const Pose2& at = eyes_[view].pose;
      const double turn = WrapAngle(at.yaw - eye.yaw),
                   lost = std::max(0.0, std::abs(turn) - free_turn) / widest;
      if (lost > kMostLost || Points(view, 0).size() < kFewestPoints || (allowed && !allowed(view))) return;
      const double cost = Distance(at, eye) / reach_ + kCostOfTurning * lost;
      close += cost < 1.0 / 3;
      options.push_back({cost, view, (at.x - eye.x) / reach_, (at.y - eye.y) / reach_,
                         free_turn < kPi ? turn / widest : 0});
    });
    if (close >= count) break;
  }
  std::vector<std::vector<int>> surveys;
  for (std::span rest(options); !rest.empty();) {
    const int survey = views_[std::ranges::min_element(rest, {}, &Option::cost)->view].survey;
    const auto others =
        std::ranges::partition(rest, [&](const Option& o) { return views_[o.view].survey == survey; });
    surveys.push_back(ChooseVaried({rest.begin(), others.begin()}, count));
    rest = others;
  }
  return surveys;
}

std::vector<int> Scene::ViewsBeside(int view) const {
  const Pose2& pose = eyes_[view].pose;
  std::vector<int> views;
  grid_.ForEachNear(pose, 0.36 * reach_, [&](int other) {
    if (shape_.wraps || HeadingGap(pose, eyes_[other].pose) <= shape_.WidthRad() / 2) views.push_back(other);
  });
  return views;
}

void Scene::Prefetch(int view, int level) const {
  constexpr size_t kInACacheLine = 64 / sizeof(Point);
  const std::span<const Point> points = Points(view, level);
  for (size_t i = 0; i < points.size(); i += kInACacheLine) __builtin_prefetch(&points[i], 0, 2);
}

void Scene::Gather(std::span<const int> views, int level, Cloud& added_to) const {
  for (const int view : views) added_to.Append(Points(view, level), shape_.AtLevel(level), eyes_[view]);
}

}  // namespace bearings
