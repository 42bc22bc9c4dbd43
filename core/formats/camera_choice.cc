#include "core/formats/camera_choice.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <vector>

#include "core/formats/camera_file.h"
#include "core/formats/pose.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

/// The comma-separated numbers in `text`, or none at all if one of them is not a number.
std::vector<double> Numbers(absl::string_view text) {
  std::vector<double> numbers;
  for (const absl::string_view word : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtod(word, &numbers.emplace_back())) return {};
  }
  return numbers;
}

absl::StatusOr<Mount> ParseMount(const std::string& text) {
  const std::vector<double> n = Numbers(text);
  if (n.size() != 6) return Invalid("--mount is '%s', but needs six numbers: X,Y,Z,ROLL,PITCH,YAW", text);
  return Mount{n[0], n[1], n[2], n[3], n[4], n[5]};
}

absl::StatusOr<Lens> ParseRing(const std::string& text) {
  absl::string_view numbers = text;
  const bool mirrored = absl::ConsumeSuffix(&numbers, ",mirrored");
  const std::vector<double> n = Numbers(numbers);
  if (n.size() != 6 && n.size() != 7) {
    return Invalid("--ring is '%s', but needs CX,CY,INNER,OUTER,INNER_DEG,OUTER_DEG[,AHEAD_DEG][,mirrored]",
                   text);
  }
  return RingLens{.cx = n[0],
                  .cy = n[1],
                  .inner_radius = n[2],
                  .outer_radius = n[3],
                  .inner_elevation_rad = Radians(n[4]),
                  .outer_elevation_rad = Radians(n[5]),
                  .ahead_rad = n.size() == 7 ? Radians(n[6]) : 0,
                  .mirrored = mirrored};
}

absl::StatusOr<Lens> ResolveLens(const CameraChoice& choice, const std::filesystem::path& file) {
  if (!choice.camera_file.empty() + choice.hfov_deg.has_value() + choice.panorama + !choice.ring.empty() >
      1) {
    return Invalid("give only one of --camera, --hfov-deg, --panorama and --ring");
  }
  if (choice.hfov_deg) return FieldOfViewLens{Radians(*choice.hfov_deg)};
  if (choice.panorama) return PanoramaLens{};
  if (!choice.ring.empty()) return ParseRing(choice.ring);
  if (file.empty()) return UnknownLens{};
  ASSIGN_OR_RETURN(const CameraFile contents, ReadCameraFile(file));
  return contents.camera.lens;
}

}  // namespace

std::filesystem::path FindCameraFile(const std::filesystem::path& input) {
  const std::filesystem::path folder = input.parent_path();
  for (const auto& file : {input / kCameraFileName, folder / kCameraFileName, folder / kSensorFileName}) {
    std::error_code ignored;  // A broken link counts as a file, so that reading it reports the cause.
    if (std::filesystem::exists(std::filesystem::symlink_status(file, ignored))) return file;
  }
  return {};
}

absl::StatusOr<Camera> ResolveCamera(const CameraChoice& choice, const std::filesystem::path& input) {
  const std::filesystem::path named = choice.camera_file, beside = FindCameraFile(input);
  Camera camera;
  ASSIGN_OR_RETURN(camera.lens, ResolveLens(choice, named.empty() ? beside : named));
  if (!choice.mount.empty()) {
    ASSIGN_OR_RETURN(camera.mount, ParseMount(choice.mount));
  }
  for (const std::filesystem::path& file : {named, beside}) {
    if (camera.mount || file.empty()) continue;
    ASSIGN_OR_RETURN(camera.mount, ReadMount(file));
  }
  RETURN_IF_ERROR(Validate(camera));
  return camera;
}

}  // namespace bearings
