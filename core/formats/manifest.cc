#include "core/formats/manifest.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <initializer_list>

#include "core/formats/csv.h"
#include "core/formats/files.h"
#include "core/formats/manifest_header.h"
#include "core/formats/status.h"
#include "core/formats/timed_lines.h"

namespace bearings {
namespace {

constexpr double kMaxCoordinate = 1e8;  // Room for UTM coordinates.
constexpr size_t kMaxCellBytes = 4096;

/// Turns the rows under one header into values.
class RowReader {
 public:
  RowReader(const ManifestHeader& header, std::filesystem::path folder)
      : header_(header), folder_(std::move(folder)) {}

  absl::StatusOr<ManifestRow> Read(const CsvRow& csv) {
    csv_ = &csv;
    if (csv.cells.size() > header_.cells) {
      return Invalid("the row has %d cells, but the header has %d", csv.cells.size(), header_.cells);
    }
    for (const std::optional<Column>& column : header_.columns) {
      if (Text(column).size() > kMaxCellBytes) {
        return Invalid("%s is over the limit of %d bytes", column->title, kMaxCellBytes);
      }
    }
    ManifestRow row{.line = csv.line,
                    .image = Text(header_[Field::kImage]),
                    .place = Text(header_[Field::kPlace]),
                    .episode = Text(header_[Field::kEpisode])};
    if (row.image.empty()) return Invalid("%s is empty", header_[Field::kImage]->title);
    row.path = folder_ / absl::StrReplaceAll(row.image, {{"\\", "/"}});
    if (HasAny({Field::kX, Field::kY, Field::kYaw})) {
      ASSIGN_OR_RETURN(row.pose, Position(Field::kX, Field::kY));
      ASSIGN_OR_RETURN(row.pose->yaw, Heading());
    }
    if (HasAny({Field::kOdomX, Field::kOdomY, Field::kOdomYaw})) {
      ASSIGN_OR_RETURN(row.odometry, Position(Field::kOdomX, Field::kOdomY));
      // Odometry that is not wrapped overshoots in a full turn on the spot.
      ASSIGN_OR_RETURN(row.odometry->yaw, Angle(Field::kOdomYaw, 4));
    }
    if (HasAny({Field::kTime})) {
      ASSIGN_OR_RETURN(row.time_s, Number(Field::kTime));
      if (!header_[Field::kTime]->scale) row.time_s = GuessSeconds(*row.time_s);
    }
    return row;
  }

 private:
  const std::string& Text(const std::optional<Column>& column) const {
    static const std::string kEmpty;
    return column && column->index < csv_->cells.size() ? csv_->cells[column->index] : kEmpty;
  }

  bool HasAny(std::initializer_list<Field> fields) const {
    return std::ranges::any_of(fields, [&](Field field) { return !Text(header_[field]).empty(); });
  }

  /// In metres, radians or seconds; 0 if there is no such column.
  absl::StatusOr<double> Number(Field field) {
    const std::optional<Column>& column = header_[field];
    if (!column) return 0;
    const std::string& cell = Text(column);
    if (cell.empty()) return Invalid("%s is empty", column->title);
    std::string text = absl::StrReplaceAll(cell, {{"−", "-"}, {"\u00a0", " "}});
    if (header_.delimiter != ',') std::ranges::replace(text, ',', '.');
    double value = 0;
    if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) {
      return Invalid("%s is '%s', which is not a number", column->title, cell);
    }
    // Where both marks occur, one of them groups thousands, and 1.234 could be either.
    if (const size_t mark = cell.find_first_of(".,"); mark != std::string::npos) {
      if (decimal_mark_ && decimal_mark_ != cell[mark]) {
        return Invalid(
            "%s is '%s', but earlier numbers have a decimal '%c'. Use one mark, and do not group digits.",
            column->title, cell, decimal_mark_);
      }
      decimal_mark_ = cell[mark];
    }
    return value * column->scale.value_or(1);
  }

  absl::StatusOr<Pose2> Position(Field x_field, Field y_field) {
    ASSIGN_OR_RETURN(const double x, Number(x_field));
    ASSIGN_OR_RETURN(const double y, Number(y_field));
    if (std::max(std::abs(x), std::abs(y)) > kMaxCoordinate) {
      return Invalid("the position (%g, %g) is beyond the limit of %g", x, y, kMaxCoordinate);
    }
    return Pose2{x, y};
  }

  /// Without a unit, an angle beyond `half_turns` times π is taken for a sign of degrees.
  absl::StatusOr<double> Angle(Field field, int half_turns) {
    ASSIGN_OR_RETURN(const double angle, Number(field));
    const Column& column = *header_[field];
    if (!column.scale && std::abs(angle) > half_turns * kPi + 0.02) {
      return Invalid(
          "%1$s is %2$g, outside -%3$dπ..%3$dπ. If the column is in degrees, name it %1$s_deg; if in "
          "radians, %1$s_rad.",
          column.title, angle, half_turns);
    }
    return WrapAngle(angle);
  }

  absl::StatusOr<double> Heading() {
    if (header_[Field::kYaw]) return Angle(Field::kYaw, 2);
    if (!header_[Field::kQw]) return 0;
    ASSIGN_OR_RETURN(const double x, Number(Field::kQx));
    ASSIGN_OR_RETURN(const double y, Number(Field::kQy));
    ASSIGN_OR_RETURN(const double z, Number(Field::kQz));
    ASSIGN_OR_RETURN(const double w, Number(Field::kQw));
    const double length = std::sqrt(x * x + y * y + z * z + w * w);
    if (std::abs(length - 1) > 0.05) return Invalid("the quaternion's length is %g, not 1", length);
    // An optical frame (z ahead) would read as a heading a quarter turn off.
    const double tilt = std::acos(std::clamp(1 - 2 * (x * x + y * y) / (length * length), -1.0, 1.0));
    if (tilt > Radians(45)) {
      return Invalid(
          "the quaternion is tilted by %.0f°. Give the robot's pose (x ahead, z up), not the camera's.",
          Degrees(tilt));
    }
    return std::atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
  }

  const ManifestHeader& header_;
  std::filesystem::path folder_;
  const CsvRow* csv_ = nullptr;
  char decimal_mark_ = 0;
};

absl::Status Parse(std::string_view text, Manifest& manifest) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos) {
    return Invalid("1: this is not UTF-8 text. From a spreadsheet, save it as \"CSV UTF-8\".");
  }
  ASSIGN_OR_RETURN(const ManifestHeader header, FindManifestHeader(text));
  manifest.has_headings = header[Field::kYaw] || header[Field::kQw];
  RowReader reader(header, manifest.path.parent_path());
  RETURN_IF_ERROR(ForEachCsvRow(text, header.delimiter, header.line + 1, [&](const CsvRow& csv) {
    if (manifest.rows.size() == kMaxManifestRows)
      return Invalid("over the limit of %d rows", kMaxManifestRows);
    absl::StatusOr<ManifestRow> row = reader.Read(csv);
    if (row.ok()) manifest.rows.push_back(std::move(*row));
    return row.status();
  }));
  return manifest.rows.empty() ? Invalid("%d: there are no rows under the header", header.line)
                               : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Manifest> ReadManifest(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxManifestBytes));
  Manifest manifest{.path = path};
  if (const absl::Status status = Parse(text, manifest); !status.ok()) {
    return Invalid("%s:%s", path.string(), status.message());
  }
  return manifest;
}

}  // namespace bearings
