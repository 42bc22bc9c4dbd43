#include "core/formats/image_list.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/formats/manifest_header.h"
#include "core/formats/status.h"
#include "core/formats/timed_lines.h"

namespace bearings {
namespace {

namespace fs = std::filesystem;

/// Whole numbers below this, March 1973, count frames rather than seconds.
constexpr double kLeastWholeTime = 1e8;

absl::Status Add(Manifest& list, ManifestRow row) {
  if (list.rows.size() == kMaxManifestRows) return Invalid("over the limit of %d images", kMaxManifestRows);
  list.rows.push_back(std::move(row));
  return absl::OkStatus();
}

/// "TIME IMAGE", or "TIME IMAGE TIME DEPTH" as TUM's associate.py writes it. It has no rows if the file is
/// of another kind.
absl::StatusOr<Manifest> ReadTumList(const fs::path& path) {
  Manifest list{.path = path};
  RETURN_IF_ERROR(ForEachTimedLine(path, [&](const TimedLine& line) {
    double number = 0;
    if (line.cells.empty() || absl::SimpleAtod(line.cells[0], &number)) {
      return Invalid("the time is not followed by an image. A trajectory goes after --trajectory.");
    }
    const bool with_depth = line.cells.size() == 3 && absl::SimpleAtod(line.cells[1], &number);
    const std::string image = with_depth ? line.cells[0] : absl::StrJoin(line.cells, " ");
    return Add(list, {.line = line.line,
                      .image = image,
                      .path = path.parent_path() / image,
                      .time_s = GuessSeconds(line.time)});
  }));
  return list;
}

absl::StatusOr<Manifest> ReadListFile(const fs::path& path) {
  absl::StatusOr<Manifest> list = ReadManifest(path);
  if (list.ok() && IsEurocList(path)) {
    for (ManifestRow& row : list->rows) {
      if (!fs::path(row.image).has_parent_path()) row.path = path.parent_path() / "data" / row.image;
    }
  }
  // Spreadsheets save manifests as .txt too.
  if (path.extension() != ".txt" || !absl::StrContains(list.status().message(), kNoManifestHeader))
    return list;
  absl::StatusOr<Manifest> tum = ReadTumList(path);
  return tum.ok() && tum->rows.empty() ? list : tum;
}

absl::StatusOr<Manifest> ReadImagesNamedByTime(const fs::path& folder) {
  Manifest list{.path = folder};
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    const std::string name = path.filename(), stem = path.stem();
    const std::string kind = absl::AsciiStrToLower(path.extension().string());
    if (name.starts_with('.') || (kind != ".jpg" && kind != ".jpeg" && kind != ".png")) continue;
    double time = 0;
    if (!absl::SimpleAtod(stem, &time) || !std::isfinite(time) ||
        (time < kLeastWholeTime && stem.find('.') == std::string::npos)) {
      return Invalid(
          "%s is not named by its time, as 1305031102.175304.png is. List the images in a manifest, with the "
          "columns image and t.",
          path.string());
    }
    RETURN_IF_ERROR(Add(list, {.image = name, .path = path, .time_s = GuessSeconds(time)}));
  }
  if (error) return absl::ErrnoToStatus(error.value(), "cannot read " + folder.string());
  if (list.rows.empty()) {
    return Invalid(
        "%s has no survey.csv, rgb.txt (TUM), mav0/cam0/data.csv (EuRoC) or images. If it is a ROS bag, "
        "convert it with bearings-bag.",
        folder.string());
  }
  std::ranges::sort(list.rows, {}, [](const ManifestRow& row) { return std::tie(row.time_s, row.image); });
  for (size_t i = 0; i < list.rows.size(); ++i) list.rows[i].line = static_cast<int>(i) + 1;
  return list;
}

}  // namespace

bool IsEurocList(const fs::path& list) {
  std::error_code ignored;
  return list.filename() == "data.csv" && fs::is_directory(list.parent_path() / "data", ignored);
}

absl::StatusOr<Manifest> ReadImageList(const fs::path& path) {
  std::error_code ignored;  // Reading the path as a file reports the cause.
  if (path.extension() == ".bag" || path.extension() == ".mcap" || path.extension() == ".db3") {
    return Invalid("%1$s is a ROS bag. Convert it first: bearings-bag %1$s --out FOLDER", path.string());
  }
  if (!fs::is_directory(path, ignored)) return ReadListFile(path);
  for (const char* name : {"survey.csv", "rgb.txt", "mav0/cam0/data.csv", "cam0/data.csv", "data.csv"}) {
    if (fs::exists(path / name, ignored)) return ReadListFile(path / name);
  }
  return ReadImagesNamedByTime(path.has_filename() ? path : path.parent_path());
}

}  // namespace bearings
