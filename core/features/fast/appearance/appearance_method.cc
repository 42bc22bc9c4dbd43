#include "core/features/fast/appearance/appearance_method.h"

#include <algorithm>

#include "core/features/fast/appearance/album.h"
#include "core/features/view_evidence.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"
#include "core/map/survey.h"

namespace bearings {
namespace {

/// The largest turn that a comparison can measure.
double TurnRange(const Album& album) {
  if (album.canvas.wraps) return kPi;
  return PatchMatcher::Coarse::kAcross * 8 / album.canvas.pixels_per_rad;
}

/// Without geometry a step aside cannot be told from a turn.
constexpr double kTurnSigmaRad = Radians(4.5);

class AppearanceEvidence : public ViewEvidence {
 public:
  AppearanceEvidence(const Album& album, const Canvas& canvas, const GreyImage& image, double mount_turn_rad)
      : ViewEvidence(*album.map, TurnRange(album), kTurnSigmaRad),
        album_(album),
        frame_(canvas, image),
        ranking_(album, frame_),
        mount_turn_rad_(mount_turn_rad) {}

 private:
  /// The right view scores no better than chance this often, as when it is hidden or has changed.
  static double Unrecognised() { return 0.2; }

  ViewScore Score(int view) override {
    const Ranking::Score score = ranking_.Of(view);
    const double excess = (score.value - ranking_.baseline()) / ranking_.tail();
    // Wrong views have a heavier tail than the runners-up suggest, so a very high score adds little.
    const double standing = excess > 0 ? 8.0 * std::log1p(excess / 8.0) : 1.0 * excess;
    const double rarity = std::log(static_cast<double>(album_.map->view_count()) / ranking_.above_baseline());
    const double log_ratio = 1.0 * standing + rarity - 3.0;
    return {std::log(Unrecognised() + std::exp(log_ratio)),
            album_.map->info().metric ? score.turn_rad - mount_turn_rad_ : 0};
  }

  Shortlist Retrieve() override { return {ranking_.shortlist(), std::log(1.2 * Unrecognised())}; }

  const Album& album_;
  Pyramid frame_;
  Ranking ranking_;
  double mount_turn_rad_;
};

class AppearanceObserver : public Observer {
 public:
  AppearanceObserver(const Album& album, Canvas canvas, double mount_turn_rad)
      : album_(album), canvas_(std::move(canvas)), mount_turn_rad_(mount_turn_rad) {}

  std::unique_ptr<Evidence> Observe(const GreyImage& image) const override {
    return std::make_unique<AppearanceEvidence>(album_, canvas_, image, mount_turn_rad_);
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
                .look_alike_margin = 0.0} {}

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
    const double worth = 4 * std::exp(-std::max(0.0F, album_.commonness[view]) / (10 * album_.usual_tail));
    return rival < 0 ? worth : worth * album_.index.Difference(view, rival);
  }

 private:
  Album album_;
  MethodTraits traits_;
};

void StoreSketches(const Canvas& canvas, std::span<const GreyImage> images, const TrainListener& listener,
                   Sections& sections) {
  constexpr size_t kSamplesForMean = 512;
  const SketchShape shape(canvas.shape());
  const auto measure = [&](size_t view) {
    Pyramid frame(canvas, images[view]);
    return shape.Measure(frame);
  };
  const size_t samples = std::min(kSamplesForMean, images.size());
  std::vector<float> mean(shape.values());
  for (size_t sample = 0; sample < samples; ++sample) {
    const std::vector<float> values = measure(sample * images.size() / samples);
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += values[i] / samples;
  }
  shape.Flatten(mean);
  std::vector<int8_t> sketches(shape.values() * images.size());
  ParallelFor("Sketching views", listener, static_cast<int>(images.size()), [&](int view) {
    std::ranges::copy(SketchShape::Centre(measure(view), mean), &sketches[view * shape.values()]);
  });
  sections.PutArray("album.mean", std::move(mean));
  sections.PutArray("album.sketches", std::move(sketches));
}

}  // namespace

absl::Status TrainAppearance(const Map& map, const Canvas& canvas, const Index& index,
                             std::span<const GreyImage> images, const TrainOptions& options,
                             Sections& sections) {
  constexpr float kFirstGuessAtTail = 0.03F;
  StoreSketches(canvas, images, options.listener, sections);
  std::vector<float> commonness(images.size()), tails(images.size());
  sections.PutArray("album.commonness", commonness);
  sections.PutValue("album.tail", kFirstGuessAtTail);
  ASSIGN_OR_RETURN(const Album album, Album::Open(sections, map, canvas.shape(), index));

  // Each view is searched for with its own surroundings hidden, so all that it finds is wrong.
  const double hidden = std::max(2 * map.info().tolerance, 2 * map.spacing());
  ParallelFor("Comparing views", options.listener, map.view_count(), [&](int view) {
    Pyramid frame(canvas, images[view]);
    const Ranking ranking(album, frame, [&](int other) {
      return Distance(map.view(view).pose, map.view(other).pose) > hidden;
    });
    commonness[view] = ranking.baseline() + ranking.tail();
    tails[view] = ranking.shortlist().empty() ? kFirstGuessAtTail : ranking.tail();
  });
  const float usual = Median(commonness);
  for (float& value : commonness) value -= usual;
  sections.PutArray("album.commonness", std::move(commonness));
  sections.PutValue("album.tail", Median(tails));
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Method>> OpenAppearance(const Map& map, const CanvasShape& shape,
                                                       const Index& index, const Sections& sections) {
  ASSIGN_OR_RETURN(const Album album, Album::Open(sections, map, shape, index));
  return std::make_unique<AppearanceMethod>(album);
}

}  // namespace bearings
