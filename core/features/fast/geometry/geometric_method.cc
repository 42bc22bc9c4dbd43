#include "core/features/fast/geometry/geometric_method.h"

#include <algorithm>

#include "core/features/fast/geometry/confidence.h"
#include "core/map/map.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// A fit's score is its log odds as the best of a whole map. The same fit at a pose that was predicted has
/// had far fewer chances to arise by luck, and is worth this much more. It is less than the log of the
/// number of poses, because a wrong pose that fitted one frame tends to fit the next.
const double kPredictedBonus = 4.8;
/// In a search, the mean ratio of the poses that it did not list: how often it misses the right one.
constexpr double kSearchMisses = 0.4;

struct Site {
  Index index;
  Scene scene;
  Confidence confidence;
  double tolerance;
};

class GeometricEvidence : public Evidence {
 public:
  GeometricEvidence(const Site& site, const Canvas& canvas, const Pose2& robot_from_eye, double height,
                    const GreyImage& image)
      : site_(site),
        robot_from_eye_(robot_from_eye),
        matcher_(site.index, site.scene, canvas, image, height) {}

  Matches Search() override {
    Matches result{.rest_log_ratio = std::log(kSearchMisses)};
    // With this share, the posterior of a first frame is the one that training calibrated.
    const double share = (kSearchMisses + 1.0 / 9) * std::exp(-kPredictedBonus);
    for (const Fit& fit : matcher_.Search(std::bind_front(&Confidence::Settles, &site_.confidence))) {
      // The score is already the odds of being within the tolerance, so doubt must not count a second time.
      result.matches.push_back(ToMatch(fit, share, 0.3 * site_.tolerance, 0.3 * kHeadingToleranceRad));
    }
    std::ranges::sort(result.matches, std::greater(), &Match::log_ratio);
    if (result.matches.size() >= 3) {
      // Two alike is a pair. Three suggests a row of them, of which a search finds only a few.
      result.overflow =
          std::min(0.8, 0.3 * std::exp(result.matches[2].log_ratio - result.matches[0].log_ratio));
    }
    return result;
  }

  Matches Check(const Pose2& pose, const Covariance& covariance) override {
    const Gaussian eye = Compose({pose, covariance}, robot_from_eye_);
    const double position_sigma = LargestPositionSigma(eye.covariance),
                 yaw_sigma = std::sqrt(eye.covariance[8]);
    const std::optional<Fit> fit = matcher_.Track(eye, 4.0 * site_.confidence.calibration().covariance_scale);
    if (!fit) return {};

    // The frame counts against the pose only as far as it should have fitted: it has edges, the map has
    // points there, and the prediction was sharp enough to align from.
    const Agreement& cells = fit->agreement;
    const double testable =
        std::min(1.0, (cells.explained + cells.contradicted) / 60.0) * std::min(1.0, cells.textured / 0.3) *
        std::min(1.0, (1 - cells.uncovered_share) / 0.4) *
        std::min(1.0, site_.scene.reach() / (6 * position_sigma)) * std::min(1.0, 0.2 / yaw_sigma);
    const double missed = std::pow(0.1, testable);
    Match match = ToMatch(*fit, 1 - missed, site_.scene.reach(), kPi);
    // Odometry slips now and then, so a fit that is far from the prediction is unlikely but not ruled out.
    const double surprise = Whitener(Sum(covariance, match.covariance)).SquaredDistance(pose, match.pose);
    match.log_ratio -= 3.0 * std::log1p(std::max(0.0, surprise - 6) / 6);
    return {{match}};
  }

 private:
  Match ToMatch(const Fit& fit, double share, double widest_sigma, double widest_yaw_rad) const {
    const Gaussian robot =
        Compose(site_.confidence.Where(fit, widest_sigma, widest_yaw_rad), robot_from_eye_.Inverse());
    return {robot.pose, robot.covariance, fit.view, share, site_.confidence.Score(fit) + kPredictedBonus};
  }

  const Site& site_;
  Pose2 robot_from_eye_;
  Matcher matcher_;
};

class GeometricObserver : public Observer {
 public:
  GeometricObserver(const Site& site, Canvas canvas, const Pose2& robot_from_eye, double height)
      : site_(site), canvas_(std::move(canvas)), robot_from_eye_(robot_from_eye), height_(height) {}

  std::unique_ptr<Evidence> Observe(const GreyImage& image) const override {
    return std::make_unique<GeometricEvidence>(site_, canvas_, robot_from_eye_, height_, image);
  }

 private:
  const Site& site_;
  Canvas canvas_;
  Pose2 robot_from_eye_;
  double height_;
};

class GeometricMethod : public Method {
 public:
  GeometricMethod(const Map& map, Site site) : map_(map), site_(std::move(site)) {
    traits_ = {.frame_size = WorkingSize(map.info().surveys.front()),
               .has_geometry = true,
               .max_hypotheses = 8,
               .field_of_view_rad = site_.scene.shape().WidthRad(),
               .look_alike_margin = 0.7,
               .selection_bias = 2.3};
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
    const std::optional<Mount>& surveyed = map_.info().surveys.front().camera.mount;
    const double height = camera.mount && surveyed ? camera.mount->z - surveyed->z : 0;
    return std::make_unique<GeometricObserver>(site_, std::move(canvas), EyeOnRobot(camera), height);
  }

  double Separation(int view, int rival) const override {
    // A view full of points gives about this much against an unrelated pose.
    const double worth = 8 * std::min(1.0, site_.scene.Points(view, 0).size() / (0.7 * kMostPoints[0]));
    return rival < 0 ? worth : worth * site_.index.Difference(view, rival);
  }

 private:
  const Map& map_;
  Site site_;
  MethodTraits traits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Method>> OpenGeometry(const Map& map, const CanvasShape& shape,
                                                     const Index& index, const Sections& sections) {
  ASSIGN_OR_RETURN(Scene scene, Scene::Open(sections, map, shape));
  ASSIGN_OR_RETURN(const Confidence confidence, Confidence::Open(sections, map.view_count()));
  return std::make_unique<GeometricMethod>(map,
                                           Site{index, std::move(scene), confidence, map.info().tolerance});
}

}  // namespace bearings
