#include "core/features/fast/appearance/appearance_method.h"

#include <algorithm>

#include "core/features/fast/appearance/ranking.h"
#include "core/features/view_evidence.h"
#include "core/map/map.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// The largest turn that a comparison can measure.
double TurnRange(const Album& album) {
  if (album.canvas.wraps) return kPi;
  return PatchMatcher::Coarse::kAcross * SketchShape::kCoarsePixels / album.canvas.pixels_per_rad;
}

/// Without geometry a step aside cannot be told from a turn.
constexpr double kTurnSigmaRad = Radians(4.5);

/// The right view scores no better than chance this often, as when it is hidden or has changed.
constexpr double kUnrecognised = 0.2;
/// Wrong views have a heavier tail than the runners-up suggest, so from about this many tails above the
/// baseline a higher score adds little.
constexpr double kSaturation = 6;
/// From standing to log ratio, fitted on photographs of a corridor and of a railway in two seasons.
constexpr double kSlope = 1.35, kOffset = -1;

class AppearanceEvidence : public ViewEvidence {
 public:
  AppearanceEvidence(const Album& album, const Canvas& canvas, const GreyImage& image, double mount_turn_rad,
                     const ViewFilter& allowed)
      : ViewEvidence(*album.map, TurnRange(album), kTurnSigmaRad),
        album_(album),
        frame_(canvas, image),
        ranking_(album, frame_, allowed),
        mount_turn_rad_(mount_turn_rad) {}

 private:
  ViewScore Score(int view) override {
    const Ranking::Score score = ranking_.Of(view);
    const double excess = (score.value - ranking_.baseline()) / ranking_.tail();

    const double standing = excess > 0 ? kSaturation * std::log1p(excess / kSaturation) : excess;
    const double rarity = std::log(static_cast<double>(album_.map->view_count()) / ranking_.above_baseline());
    const double log_ratio = kSlope * standing + rarity + kOffset;
    return {std::log(kUnrecognised + std::exp(log_ratio)),
            album_.map->info().metric ? score.turn_rad - mount_turn_rad_ : 0};
  }

  Shortlist Retrieve() override { return {ranking_.shortlist(), std::log(1.2 * kUnrecognised)}; }

  const Album& album_;
  Pyramid frame_;
  Ranking ranking_;
  double mount_turn_rad_;
};

class AppearanceObserver : public Observer {
 public:
  AppearanceObserver(const Album& album, Canvas canvas, double mount_turn_rad)
      : album_(album), canvas_(std::move(canvas)), mount_turn_rad_(mount_turn_rad) {}

  std::unique_ptr<Evidence> Observe(const GreyImage& image, const ViewFilter& allowed) const override {
    return std::make_unique<AppearanceEvidence>(album_, canvas_, image, mount_turn_rad_, allowed);
  }

 private:
  const Album& album_;
  Canvas canvas_;
  double mount_turn_rad_;
};

class AppearanceMethod : public Method {
 public:
  explicit AppearanceMethod(const Album& album)
      : album_(album),
        traits_{.frame_size = WorkingSize(album.map->info().surveys.front()),
                .max_hypotheses = 32,
                .field_of_view_rad = album.canvas.WidthRad(),

                .selection_bias = 2.1} {}

  const MethodTraits& traits() const override { return traits_; }

  std::vector<std::pair<std::string, std::string>> Details() const override {
    return {{"components", std::to_string(kCodeSize)},
            {"canvas", absl::StrFormat("%dx%d", album_.canvas.width, album_.canvas.height)}};
  }

  absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& robot_camera,
                                                         Size size) const override {
    const Camera& surveyed = album_.map->info().surveys.front().camera;
    Camera camera = robot_camera;
    // Unless both lenses are known, the frames can only be taken to be like the survey's.
    if (std::holds_alternative<UnknownLens>(surveyed.lens) ||
        std::holds_alternative<UnknownLens>(camera.lens)) {
      camera.lens = surveyed.lens;
    }
    ASSIGN_OR_RETURN(Canvas canvas, Canvas::Create(camera, size, album_.canvas));
    const double mount_turn = camera.mount.value_or(Mount{}).yaw - surveyed.mount.value_or(Mount{}).yaw;
    return std::make_unique<AppearanceObserver>(album_, std::move(canvas), mount_turn);
  }

  double Separation(int view, int rival) const override {
    const double worth =
        4 * std::exp(-std::max(0.0F, album_.commonness[view]) / (10 * album_.scales.usual_tail));
    return rival < 0 ? worth : worth * album_.index.Difference(view, rival);
  }

 private:
  Album album_;
  MethodTraits traits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Method>> OpenAppearance(const Map& map, const CanvasShape& shape,
                                                       const Index& index, const Sections& sections) {
  ASSIGN_OR_RETURN(const Album album, Album::Open(sections, map, shape, index));
  return std::make_unique<AppearanceMethod>(album);
}

}  // namespace bearings
