#include "core/logs/thinning.h"

#include <algorithm>
#include <set>

#include "core/formats/status.h"
#include "core/image/fingerprint.h"
#include "core/map/median.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

/// Depth is found from views about this far apart, in metres.
constexpr double kStride = 0.25;
/// Successive views of a turn share this much of the field of view.
constexpr double kOverlap = 0.8;
constexpr double kLongestTurnRad = Radians(15);
constexpr double kLongestLogStepS = 0.26;
constexpr size_t kFewestLogFrames = 30;
/// Without times, a survey is a log if its usual step is below this share of a stride.
constexpr double kLongestLogStep = 0.4;
/// A frame is blurred below this share of the log's usual sharpness: by about 5 pixels in 160. Sharp frames,
/// rendered or photographed, by day or night, are rarely under half.
constexpr double kBlurred = 0.4;
/// Where in a stretch frames are tried. The middle comes first, so that views are evenly spread.
constexpr double kTries[] = {0.5, 0.25, 0.75, 0, 0.999};

/// How far a robot moves or turns before it needs a new view.
struct Stride {
  explicit Stride(const TrainOptions& options) {
    const Lens& lens = options.camera.lens;
    // Without a lens the answer is the nearest view, so views must lie well within the tolerance.
    if (std::holds_alternative<UnknownLens>(lens)) {
      distance = options.tolerance / 4;
      turn_rad = kHeadingToleranceRad / 2;
      return;
    }
    distance = std::min(kStride, options.tolerance / 2);
    double across_rad = 0;
    if (const auto* simple = std::get_if<FieldOfViewLens>(&lens)) across_rad = simple->horizontal_rad;
    if (const auto* calibrated = std::get_if<CalibratedLens>(&lens)) {
      across_rad = 2 * std::atan(calibrated->size.width / 2.0 / calibrated->fx);
    }
    // A camera that sees all round sees nothing new in a turn.
    turn_rad = across_rad == 0 ? 2 * kPi : std::min(kLongestTurnRad, (1 - kOverlap) * across_rad);
  }

  double Between(const Pose2& a, const Pose2& b) const {
    return std::max(Distance(a, b) / distance, HeadingGap(a, b) / turn_rad);
  }

  double distance, turn_rad;
};

/// Whether the positions are turns on a few spots, or the points of a lattice.
bool IsGrid(const std::vector<ManifestRow>& rows) {
  std::set<double> xs, ys;
  size_t turns = 0, moves = 0;
  for (size_t i = 1; i < rows.size(); ++i) {
    const Pose2 &last = *rows[i - 1].pose, &pose = *rows[i].pose;
    xs.insert(pose.x);
    ys.insert(pose.y);
    moves += Distance(last, pose) > 0;
    turns += Distance(last, pose) == 0 && last.yaw != pose.yaw;
  }
  return turns > moves || (std::min(xs.size(), ys.size()) > 2 && xs.size() * ys.size() <= 4 * moves);
}

using Loader = std::function<absl::StatusOr<GreyImage>(int row)>;

/// Consecutive rows, and the search among them for a frame to keep.
struct Stretch {
  int first = 0, count = 0;
  std::vector<int> tried;
  int dark = 0;   ///< How many of those were.
  int best = -1;  ///< The sharpest of the others, whose image and sharpness follow.
  GreyImage image;
  double sharpness = 0;
  absl::Status status;

  /// Opens frames until one that is not dark is at least this sharp, or there are no more to try.
  void Search(double least_sharpness, const Loader& load) {
    for (const double share : kTries) {
      if (!status.ok() || (best >= 0 && sharpness >= least_sharpness)) return;
      const int row = first + static_cast<int>(share * count);
      if (std::ranges::find(tried, row) != tried.end()) continue;
      tried.push_back(row);
      absl::StatusOr<GreyImage> frame = load(row);
      if (!frame.ok()) {
        status = frame.status();
      } else if (Fingerprint::Of(*frame).IsDark()) {
        ++dark;
      } else if (const double its = Sharpness(*frame); its > sharpness) {
        best = row;
        image = *std::move(frame);
        sharpness = its;
      }
    }
  }
};

std::vector<Stretch> CutIntoStretches(const std::vector<ManifestRow>& rows, const Stride& stride) {
  std::vector<Stretch> stretches(1);
  for (int i = 0; i < std::ssize(rows); ++i) {
    if (stride.Between(*rows[stretches.back().first].pose, *rows[i].pose) >= 1)
      stretches.push_back({.first = i});
    ++stretches.back().count;
  }
  return stretches;
}

}  // namespace

double Sharpness(const GreyImage& image) {
  constexpr int kCoarse = 8;
  constexpr double kFlat = 4;  // A squared difference. It makes a blank wall as sharp as a perfect edge.
  const int width = image.size.width, height = image.size.height;
  // Each difference is multiplied by the one beside it rather than squared, so that noise cancels.
  const auto along = [&](int step, int beside) {
    int64_t fine = 0, coarse = 0;
    for (int y = 0; y < height - kCoarse; ++y) {
      for (const uint8_t *a = image.Row(y), *end = a + width - kCoarse; a < end; ++a) {
        const uint8_t* b = a + beside;
        fine += (a[step] - a[0]) * (b[step] - b[0]);
        coarse += (a[kCoarse * step] - a[0]) * (b[kCoarse * step] - b[0]);
      }
    }
    const double flat = kFlat * width * height;
    return (std::max<int64_t>(fine, 0) + flat / kCoarse) / (std::max<int64_t>(coarse, 0) + flat);
  };
  return std::min(along(1, width), along(width, 1));
}

bool IsLog(const Manifest& manifest, const TrainOptions& options) {
  const std::vector<ManifestRow>& rows = manifest.rows;
  if (rows.size() < kFewestLogFrames) return false;
  const Stride stride(options);
  std::vector<double> steps, steps_s;
  for (size_t i = 1; i < rows.size(); ++i) {
    const ManifestRow &last = rows[i - 1], &row = rows[i];
    if (!row.place.empty()) return false;
    if (row.time_s && last.time_s) steps_s.push_back(*row.time_s - *last.time_s);
    steps.push_back(stride.Between(*last.pose, *row.pose));
  }
  if (const double step_s = Median(steps_s); step_s > 0 && step_s <= kLongestLogStepS) return true;
  return Median(steps) < kLongestLogStep && !IsGrid(rows);
}

absl::StatusOr<ThinnedLog> ThinLog(const Manifest& manifest, const TrainOptions& options,
                                   const Loader& load) {
  const Stride stride(options);
  std::vector<Stretch> stretches = CutIntoStretches(manifest.rows, stride);
  const int count = static_cast<int>(stretches.size());
  ParallelFor("Reading images", options.listener, count, [&](int i) { stretches[i].Search(0, load); });
  std::vector<double> sharpnesses;
  for (const Stretch& stretch : stretches) {
    if (stretch.best >= 0) sharpnesses.push_back(stretch.sharpness);
  }
  const double least_sharpness = kBlurred * Median(sharpnesses);
  ParallelFor(count, [&](int i) { stretches[i].Search(least_sharpness, load); });

  ThinnedLog log;
  size_t opened = 0, dark = 0, kept_blurred = 0;
  bool last_has_view = false;
  for (Stretch& stretch : stretches) {
    RETURN_IF_ERROR(stretch.status);
    opened += stretch.tried.size();
    dark += stretch.dark;
    // A turn that is blurred throughout must not become a hole in the map, which is worse.
    const bool sharp = stretch.sharpness >= least_sharpness;
    last_has_view = stretch.best >= 0 && (sharp || !last_has_view);
    if (!last_has_view) continue;
    kept_blurred += !sharp;
    log.rows.push_back(stretch.best);
    log.images.push_back(std::move(stretch.image));
  }
  if (log.rows.empty())
    return Invalid("%s: the images are dark. Was the lens covered?", manifest.path.string());
  options.listener.note(
      absl::StrFormat("Thinned %d frames to %d views, one every %.2g m%s (--keep-all keeps them all). Of the "
                      "%d that were opened, "
                      "%d were left out as blurred and %d as dark.",
                      manifest.rows.size(), log.rows.size(), stride.distance,
                      stride.turn_rad < kPi ? absl::StrFormat(" or %.0f°", Degrees(stride.turn_rad)) : "",
                      opened, opened - dark - log.rows.size(), dark));
  if (kept_blurred > 0) {
    options.listener.note(
        absl::StrFormat("%d views are blurred, because no frame near them is sharp. Turn more slowly, or "
                        "shorten the exposure.",
                        kept_blurred));
  }
  return log;
}

}  // namespace bearings
