#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/formats/status.h"

namespace bearings {

/// The format that this release writes. It reads every earlier one.
inline constexpr uint32_t kFormatVersion = 1;
inline constexpr size_t kMaxModelBytes = size_t{16} << 30;

/// Named arrays of plain values under one version and checksum: the container of model files and of
/// saved sessions. A reader skips the names that it does not know. docs/model-file.md has the layout.
///
/// Copies share their bytes, and a span stays valid for as long as any copy keeps that section.
/// Stored types must have no padding, so that equal contents give equal checksums.
class Sections {
 public:
  /// Checks the version, the checksum and the table. It says nothing about what the sections hold.
  static absl::StatusOr<Sections> Parse(std::string bytes);
  /// The same for a file, which it copies: one that is then overwritten in place does no harm.
  static absl::StatusOr<Sections> Read(const std::filesystem::path& path, size_t max_bytes = kMaxModelBytes);

  std::string Serialize() const;
  absl::Status Write(const std::filesystem::path& path) const;

  /// The checksum of the serialized form, as 16 hexadecimal digits.
  std::string Checksum() const;

  template <typename T>
  void PutArray(const std::string& name, std::vector<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    Put(name, {{reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(T)}, owner});
  }

  template <typename T>
  void PutValue(const std::string& name, const T& value) {
    PutArray(name, std::vector<T>{value});
  }

  void PutText(const std::string& name, std::string_view text) {
    PutArray(name, std::vector<char>(text.begin(), text.end()));
  }

  bool Has(const std::string& name) const { return sections_.contains(name); }
  absl::StatusOr<std::string_view> Text(const std::string& name) const;

  template <typename T>
  absl::StatusOr<std::span<const T>> Array(const std::string& name) const {
    ASSIGN_OR_RETURN(const std::string_view bytes, Text(name));
    if (bytes.size() % sizeof(T) != 0) return WrongSize(name);
    return std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
  }

  /// The same, but an error unless there are exactly `count` values.
  template <typename T>
  absl::StatusOr<std::span<const T>> Array(const std::string& name, size_t count) const {
    ASSIGN_OR_RETURN(const std::span<const T> values, Array<T>(name));
    if (values.size() != count) return WrongSize(name);
    return values;
  }

  template <typename T>
  absl::StatusOr<T> Value(const std::string& name) const {
    ASSIGN_OR_RETURN(const std::span<const T> values, Array<T>(name, 1));
    return values[0];
  }

  /// The error for a section whose values are impossible or contradict another's.
  static absl::Status Inconsistent(const std::string& name);

 private:
  struct Section {
    std::string_view bytes;
    std::shared_ptr<const void> owner;
  };

  static absl::StatusOr<Sections> ParseWhole(const Section& whole);
  void Put(const std::string& name, Section section);
  std::vector<std::string_view> Parts(std::string& header) const;
  static absl::Status WrongSize(const std::string& name);

  std::map<std::string, Section> sections_;
  std::string known_checksum_;  ///< From Parse, until a section changes.
};

}  // namespace bearings
