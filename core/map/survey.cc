#include "core/map/survey.h"

#include <xxhash.h>

#include <atomic>
#include <map>

#include "core/formats/files.h"
#include "core/image/decode.h"
#include "core/image/lens.h"
#include "core/image/resize.h"
#include "core/logs/thinning.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

constexpr int kThumbnailQuality = 80;

std::string Where(const Manifest& manifest, const ManifestRow& row) {
  return absl::StrFormat("%s:%d", manifest.path.string(), row.line);
}

absl::StatusOr<DecodedImage> ReadImage(const ManifestRow& row, Size at_least) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(row.path, kMaxImageBytes));
  absl::StatusOr<DecodedImage> image = Decode({.bytes = bytes}, {.at_least = at_least});
  RETURN_IF_ERROR(WithContext(image.status(), row.image));
  return image;
}

absl::Status CheckPoses(const Manifest& manifest) {
  if (manifest.rows.empty()) return Invalid("%s: the survey has no images", manifest.path.string());
  for (const ManifestRow& row : manifest.rows) {
    if (!row.pose) return Invalid("%s: a survey needs x and y for every image", Where(manifest, row));
    if (!(std::max(std::abs(row.pose->x), std::abs(row.pose->y)) <= kMaxCoordinate)) {
      return Invalid("%s: the position is beyond the limit of %g", Where(manifest, row), kMaxCoordinate);
    }
  }
  return absl::OkStatus();
}

/// Positions that go 0, 1, 2... along one axis, with no camera model, only say what follows what.
bool CountsFrames(const Manifest& manifest, const Camera& camera) {
  const Pose2& first = *manifest.rows.front().pose;
  return manifest.rows.size() > 1 && std::holds_alternative<UnknownLens>(camera.lens) &&
         std::ranges::all_of(manifest.rows, [&](const ManifestRow& row) {
           return row.pose->x == std::round(row.pose->x) && row.pose->y == first.y &&
                  row.pose->yaw == first.yaw;
         });
}

void AssignPlaces(const Manifest& manifest, Map::Contents& map) {
  std::vector<Pose2> poses;
  poses.reserve(map.views.size());
  for (const View& view : map.views) poses.push_back(view.pose);
  const PositionGrid grid(poses, map.info.tolerance);
  std::map<std::string, int> named;
  for (size_t i = 0; i < poses.size(); ++i) {
    const std::string& name = manifest.rows[i].place;
    const int next = static_cast<int>(map.place_names.size());
    if (!name.empty()) {
      map.views[i].place = named.try_emplace(name, next).first->second;
      if (map.views[i].place == next) map.place_names.push_back(name);
    } else if (map.views[i].place < 0) {
      grid.ForEachNear(poses[i], kPlaceRadius * map.info.tolerance, [&](int other) {
        if (map.views[other].place < 0 && manifest.rows[other].place.empty()) map.views[other].place = next;
      });
      map.place_names.push_back(UnnamedPlace(next));
    }
  }
}

absl::Status CheckCount(const Manifest& manifest) {
  if (manifest.rows.size() <= kMaxViews) return absl::OkStatus();
  return Invalid("%s: %d images, over the limit of %d. Split the site into several maps.",
                 manifest.path.string(), manifest.rows.size(), kMaxViews);
}

absl::StatusOr<GreyImage> LoadImage(const Manifest& manifest, int index, const SurveyInfo& info) {
  const ManifestRow& row = manifest.rows[index];
  const Size size = WorkingSize(info);
  const absl::StatusOr<DecodedImage> image = ReadImage(row, size);
  RETURN_IF_ERROR(WithContext(
      image.ok() ? WithContext(CheckShape(image->full_size, info.image_size), row.image) : image.status(),
      Where(manifest, row)));
  return Resize(image->grey, size);
}

absl::Status LoadEveryImage(const Manifest& manifest, const TrainListener& listener, Survey& survey) {
  RETURN_IF_ERROR(CheckCount(manifest));
  const int count = static_cast<int>(manifest.rows.size());
  survey.images.resize(count);
  const auto load = [&](int i) -> absl::Status {
    ASSIGN_OR_RETURN(survey.images[i], LoadImage(manifest, i, survey.contents.info.surveys.front()));
    return absl::OkStatus();
  };
  std::vector<absl::Status> results(count);
  std::atomic<int> failed = count;  // Rows after a failure are skipped; those before it still count.
  ParallelFor("Reading images", listener, count, [&](int i) {
    if (i < failed) results[i] = load(i);
    if (!results[i].ok()) failed = i;
  });
  for (const absl::Status& result : results) RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

/// Returns the rows whose images it loaded.
absl::StatusOr<Manifest> LoadThinned(const Manifest& log, const TrainOptions& options, Survey& survey) {
  const auto load = [&](int row) { return LoadImage(log, row, survey.contents.info.surveys.front()); };
  ASSIGN_OR_RETURN(ThinnedLog thinned, ThinLog(log, options, load));
  survey.images = std::move(thinned.images);
  Manifest kept{log.path, log.has_headings};
  for (const int row : thinned.rows) kept.rows.push_back(log.rows[row]);
  RETURN_IF_ERROR(CheckCount(kept));
  return kept;
}

/// A view for each row, whose image has been loaded.
void AddViews(const Manifest& manifest, Survey& survey) {
  Map::Contents& map = survey.contents;
  map.thumbnails.resize(manifest.rows.size());
  ParallelFor(static_cast<int>(manifest.rows.size()),
              [&](int i) { map.thumbnails[i] = EncodeJpeg(survey.images[i], kThumbnailQuality); });
  uint64_t hash = 0;
  for (size_t i = 0; i < manifest.rows.size(); ++i) {
    Pose2 pose = *manifest.rows[i].pose;
    pose.yaw = WrapAngle(pose.yaw);
    const std::vector<uint8_t>& pixels = survey.images[i].pixels;
    hash =
        XXH3_64bits_withSeed(pixels.data(), pixels.size(), XXH3_64bits_withSeed(&pose, sizeof(pose), hash));
    map.views.push_back({.id = hash, .pose = pose, .place = -1});
    map.source_names.push_back(manifest.rows[i].image);
  }
  map.info.id = absl::StrFormat("%016x", hash);
  AssignPlaces(manifest, map);
}

}  // namespace

Size WorkingSize(const SurveyInfo& survey) {
  // Cameras that see all round spread their pixels more thinly, so they keep more.
  const int pixels = std::holds_alternative<RingLens>(survey.camera.lens)       ? 256 * 256
                     : std::holds_alternative<PanoramaLens>(survey.camera.lens) ? 256 * 128
                                                                                : 160 * 120;
  const Size size = survey.image_size;
  const bool near_enough = size.width * size.height < 1.2 * pixels;  // Not worth the blur of resampling.
  return near_enough ? size : ShrinkToFit(size, pixels);
}

absl::StatusOr<Survey> LoadSurvey(const Manifest& manifest, const TrainOptions& options) {
  RETURN_IF_ERROR(CheckPoses(manifest));
  const ManifestRow& first_row = manifest.rows.front();
  const absl::StatusOr<DecodedImage> first = ReadImage(first_row, {});
  RETURN_IF_ERROR(WithContext(first.status(), Where(manifest, first_row)));
  const Camera camera = ForFrameSize(options.camera, first->full_size);
  if (const Size calibrated = CalibratedSize(camera.lens); calibrated.width > 0) {
    RETURN_IF_ERROR(WithContext(CheckShape(first->full_size, calibrated), Where(manifest, first_row)));
  }

  Survey survey;
  Map::Contents& map = survey.contents;
  map.info = {.tolerance = options.tolerance,
              .metric = !CountsFrames(manifest, camera),
              .surveys = {{manifest.path.filename().string(), camera, first->full_size}}};
  map.info.headings_known = manifest.has_headings && map.info.metric;
  if (options.thin && map.info.headings_known && IsLog(manifest, options)) {
    ASSIGN_OR_RETURN(const Manifest kept, LoadThinned(manifest, options, survey));
    AddViews(kept, survey);
  } else {
    RETURN_IF_ERROR(LoadEveryImage(manifest, options.listener, survey));
    AddViews(manifest, survey);
  }
  return survey;
}

}  // namespace bearings
