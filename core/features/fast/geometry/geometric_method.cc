#include "core/features/fast/geometry/geometric_method.h"

#include <algorithm>

#include "core/features/fast/geometry/geometric_evidence.h"
#include "core/map/map.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

class GeometricObserver : public Observer {
 public:
  GeometricObserver(const SiteGeometry& site, RobotEye eye) : site_(site), eye_(std::move(eye)) {}

  std::unique_ptr<Evidence> Observe(const GreyImage& image, const ViewFilter& allowed) const override {
    return std::make_unique<GeometricEvidence>(site_, eye_, image, allowed);
  }

 private:
  const SiteGeometry& site_;
  RobotEye eye_;
};

class GeometricMethod : public Method {
 public:
  GeometricMethod(const Map& map, SiteGeometry site) : map_(map), site_(std::move(site)) {
    traits_ = {.frame_size = WorkingSize(map.info().surveys.front()),
               .has_geometry = true,
               .max_hypotheses = 8,
               .field_of_view_rad = site_.scene.shape().WidthRad(),
               .look_alike_margin = 0.7,
               // So that the best wrong fit of a search, which typically scores -2.5, gains next to nothing.
               .selection_bias = 2.8,
               .tells_twins = true,
               .widest_check_sigma = 0.3 * site_.scene.reach()};
  }

  const MethodTraits& traits() const override { return traits_; }

  std::vector<std::pair<std::string, std::string>> Details() const override {
    const CanvasShape& shape = site_.scene.shape();
    return {{"components", std::to_string(kCodeSize)},
            {"canvas", absl::StrFormat("%dx%d", shape.width, shape.height)},
            {"points a view", std::to_string(site_.scene.point_count() / map_.view_count())}};
  }

  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& camera, Size size) const override {
    ASSIGN_OR_RETURN(Canvas canvas, Canvas::Create(camera, size, site_.scene.shape()));
    const double height = HeightAbove(camera, map_.info().surveys.front().camera);
    return std::make_unique<GeometricObserver>(site_,
                                               RobotEye{std::move(canvas), EyeOnRobot(camera), height});
  }

  double Separation(int view, int rival) const override {
    // A view that is full of points and like no other gives about this much against an unrelated pose.
    constexpr double kMost = 6;
    const double detail = std::min(1.0, site_.scene.Points(view, 0).size() / (0.7 * kMostPoints[0]));
    const double rarity = std::clamp((0.75 - site_.confidence.look_alike(view)) / 0.4, 0.1, 1.0);
    const double worth = kMost * detail * rarity;
    return rival < 0 ? worth : worth * site_.index.Difference(view, rival);
  }

 private:
  const Map& map_;
  SiteGeometry site_;
  MethodTraits traits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Method>> OpenGeometry(const Map& map, const CanvasShape& shape,
                                                     const Index& index, const Sections& sections) {
  ASSIGN_OR_RETURN(Scene scene, Scene::Open(sections, map, shape));
  ASSIGN_OR_RETURN(const Confidence confidence, Confidence::Open(sections, map.view_count()));
  return std::make_unique<GeometricMethod>(
      map, SiteGeometry{index, std::move(scene), confidence, map.info().tolerance});
}

}  // namespace bearings
