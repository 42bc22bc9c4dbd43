#include "core/formats/manifest_header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/formats/csv.h"
#include "core/formats/pose.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

constexpr int kMaxHeaderLine = 50;
constexpr size_t kMaxHeaderBytes = 1 << 16;

/// Spellings are separated by spaces. Those of a field are lower-case, without punctuation.
struct Unit {
  const char* spellings;
  double scale;
};
constexpr Unit kLengths[] = {{"m metre metres meter meters", 1},
                             {"cm centimetres centimeters", 0.01},
                             {"mm millimetres millimeters", 0.001},
                             {"ft feet", 0.3048},
                             {"inch inches", 0.0254}};
constexpr Unit kAngles[] = {{"rad radian radians", 1}, {"deg degree degrees", Radians(1)}};
constexpr Unit kTimes[] = {{"s sec secs seconds", 1},
                           {"ms milliseconds", 1e-3},
                           {"us microseconds", 1e-6},
                           {"ns nanoseconds", 1e-9}};

struct FieldNames {
  Field field;
  const char* spellings;  ///< An earlier one wins over a later one in the same header.
  std::span<const Unit> units;
};
constexpr FieldNames kFields[] = {
    {Field::kImage, "image imagepath imagefile imagename filename filepath file path img"},
    {Field::kX, "x posx posex positionx posepositionx tx", kLengths},
    {Field::kY, "y posy posey positiony posepositiony ty", kLengths},
    {Field::kYaw, "yaw theta heading", kAngles},
    {Field::kQx, "qx quatx quaternionx orientationx poseorientationx"},
    {Field::kQy, "qy quaty quaterniony orientationy poseorientationy"},
    {Field::kQz, "qz quatz quaternionz orientationz poseorientationz"},
    {Field::kQw, "qw quatw quaternionw orientationw poseorientationw"},
    {Field::kOdomX, "odomx odometryx", kLengths},
    {Field::kOdomY, "odomy odometryy", kLengths},
    {Field::kOdomYaw, "odomyaw odomtheta odomheading odometryyaw", kAngles},
    {Field::kTime, "t time timestamp stamp", kTimes},
    {Field::kPlace, "place"},
    {Field::kEpisode, "episode"},
};

/// The position of `word` among the spellings.
std::optional<int> Rank(const char* spellings, const std::string& word) {
  int rank = 0;
  for (const absl::string_view spelling : absl::StrSplit(spellings, ' ')) {
    if (spelling == word) return rank;
    ++rank;
  }
  return std::nullopt;
}

struct Title {
  Field field;
  int rank;
  std::optional<double> scale;
  bool unknown_unit = false;
};

/// Reads titles such as "yaw_deg", "X [mm]" and "Heading (°)". Any other is the user's own column.
std::optional<Title> ReadTitle(const std::string& cell) {
  std::string text = absl::StrReplaceAll(absl::AsciiStrToLower(cell), {{"°", " deg"}, {"\u00a0", " "}});
  std::ranges::replace_if(text, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); }, ' ');
  const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (words.empty()) return std::nullopt;
  const std::string whole = absl::StrJoin(words, ""),
                    stem = absl::StrJoin(words.begin(), words.end() - 1, "");
  for (const auto& [field, spellings, units] : kFields) {
    if (const auto rank = Rank(spellings, whole)) return Title{field, *rank};
    const auto rank = Rank(spellings, stem);
    if (!rank || units.empty()) continue;
    for (const Unit& unit : units) {
      if (Rank(unit.spellings, words.back())) return Title{field, *rank, unit.scale};
    }
    if (cell.ends_with(']') || cell.ends_with(')')) return Title{field, *rank, std::nullopt, true};
  }
  return std::nullopt;
}

/// How many columns the row names; 0 if there is no image among them.
int CountTitles(const CsvRow& row) {
  int count = 0;
  bool has_image = false;
  for (const std::string& cell : row.cells) {
    const std::optional<Title> title = ReadTitle(cell);
    count += title.has_value();
    has_image |= title && title->field == Field::kImage;
  }
  return has_image ? count : 0;
}

absl::Status CheckGroups(const ManifestHeader& header) {
  const auto has = [&](Field field) { return header[field].has_value(); };
  const bool quaternion = has(Field::kQx) || has(Field::kQy) || has(Field::kQz) || has(Field::kQw);
  if (has(Field::kX) != has(Field::kY) || ((has(Field::kYaw) || quaternion) && !has(Field::kX))) {
    return Invalid("a pose needs both an x and a y column");
  }
  if (quaternion && !(has(Field::kQz) && has(Field::kQw))) return Invalid("a quaternion needs qz and qw");
  if (has(Field::kOdomX) != has(Field::kOdomY) || has(Field::kOdomX) != has(Field::kOdomYaw)) {
    return Invalid("odometry needs all of odom_x, odom_y and odom_yaw");
  }
  return absl::OkStatus();
}

absl::Status AssignColumns(const CsvRow& row, ManifestHeader& header) {
  for (size_t index = 0; index < row.cells.size(); ++index) {
    const std::string& cell = row.cells[index];
    const std::optional<Title> title = ReadTitle(cell);
    if (!title) continue;
    if (title->unknown_unit) {
      return Invalid("the unit of '%s' is not one of m, cm, mm, ft, inch; rad, deg; s, ms, us, ns", cell);
    }
    std::optional<Column>& column = header.columns[static_cast<int>(title->field)];
    const int rival = column ? ReadTitle(column->title)->rank : title->rank + 1;
    if (rival == title->rank) {
      return Invalid("the columns '%s' and '%s' mean the same. Rename one.", column->title, cell);
    }
    if (title->rank < rival) column = Column{index, cell, title->scale};
  }
  return CheckGroups(header);
}

}  // namespace

absl::StatusOr<ManifestHeader> FindManifestHeader(std::string_view text) {
  const std::vector<std::string> lines = absl::StrSplit(
      absl::StrReplaceAll(std::string(text.substr(0, kMaxHeaderBytes)), {{"\r\n", "\n"}, {"\r", "\n"}}),
      '\n');
  ManifestHeader header;
  CsvRow best;
  int most = 0;
  for (int line = 1; line <= std::min<int>(kMaxHeaderLine, lines.size()); ++line) {
    for (const char delimiter : {',', ';', '\t'}) {
      // A title, or a line split at the wrong delimiter, need not be CSV.
      ForEachCsvRow(lines[line - 1], delimiter, 1, [&](const CsvRow& row) {
        if (const int count = CountTitles(row); count > most) {
          most = count;
          best = row;
          header = {.line = line, .delimiter = delimiter, .cells = row.cells.size()};
        }
        return absl::OkStatus();
      }).IgnoreError();
    }
  }
  if (most == 0) return Invalid("1: %s, such as image,x,y,yaw", kNoManifestHeader);
  RETURN_IF_ERROR(WithContext(AssignColumns(best, header), std::to_string(header.line)));
  return header;
}

}  // namespace bearings
