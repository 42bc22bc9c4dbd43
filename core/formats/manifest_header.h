#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace bearings {

/// What a manifest's columns can hold.
enum class Field {
  kImage,
  kX,
  kY,
  kYaw,
  kQx,
  kQy,
  kQz,
  kQw,
  kOdomX,
  kOdomY,
  kOdomYaw,
  kTime,
  kPlace,
  kEpisode
};

struct Column {
  size_t index = 0;
  std::string title;            ///< As the file has it.
  std::optional<double> scale;  ///< To metres, radians or seconds, if the title names a unit.
};

/// Where a manifest keeps each field.
struct ManifestHeader {
  int line = 0;
  char delimiter = ',';
  size_t cells = 0;
  std::array<std::optional<Column>, static_cast<int>(Field::kEpisode) + 1> columns;

  const std::optional<Column>& operator[](Field field) const { return columns[static_cast<int>(field)]; }
};

inline constexpr char kNoManifestHeader[] = "there is no header with an image column";

/// The header is the line near the top that, split at commas, semicolons or tabs, names an image column
/// and the most others. Errors start with "line:".
absl::StatusOr<ManifestHeader> FindManifestHeader(std::string_view text);

}  // namespace bearings
