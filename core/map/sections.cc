#include "core/map/sections.h"

#include <sys/mman.h>
#include <xxhash.h>

#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <new>

#include "core/formats/files.h"
#include "core/map/parallel.h"

namespace bearings {
namespace {

static_assert(std::endian::native == std::endian::little, "Sections hold little-endian values in place.");

constexpr std::array<char, 8> kMagic = {'B', 'E', 'A', 'R', 'I', 'N', 'G', 'S'};
constexpr size_t kAlignment = 16;

struct Header {
  std::array<char, 8> magic = kMagic;
  uint32_t format_version = kFormatVersion;
  uint32_t section_count = 0;
  uint64_t total_bytes = 0;
  uint64_t checksum = 0;  ///< XXH3 of everything after the header, with section_count as the seed.
};

struct TableEntry {
  std::array<char, 32> name{};
  uint64_t offset = 0;
  uint64_t size = 0;
};

template <typename T>
T ReadAt(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

std::string Hex(uint64_t checksum) { return absl::StrFormat("%016x", checksum); }

/// Getting pages from the kernel is most of the time that a large model takes to read, so every core asks for
/// them, and nothing clears them again.
std::shared_ptr<char> RoomForModel(size_t size) {
  static constexpr std::align_val_t kLargestPage{64 << 10};
  constexpr size_t kPieceBytes = 64 << 20;
  auto* const memory = static_cast<char*>(operator new(size, kLargestPage));
  ParallelFor(size / kPieceBytes,
              [&](int piece) { madvise(memory + piece * kPieceBytes, kPieceBytes, MADV_POPULATE_WRITE); });
  return {memory, [](char* bytes) { operator delete(bytes, kLargestPage); }};
}

absl::Status CheckHeader(std::string_view bytes) {
  if (!bytes.starts_with(std::string_view(kMagic.data(), kMagic.size()))) {
    return Invalid("not a Bearings file");
  }
  if (bytes.size() < sizeof(Header)) return Invalid("truncated: it has only %d bytes", bytes.size());
  const auto header = ReadAt<Header>(bytes, 0);
  if (header.format_version > kFormatVersion) {
    return Invalid("written by a newer release: its format is %d, and this release reads up to %d",
                   header.format_version, kFormatVersion);
  }
  if (bytes.size() < header.total_bytes) {
    return Invalid("truncated: it has %d of its %d bytes", bytes.size(), header.total_bytes);
  }
  const std::string_view body = bytes.substr(sizeof(Header));
  if (header.format_version == 0 || bytes.size() != header.total_bytes ||
      header.section_count > body.size() / sizeof(TableEntry) ||
      XXH3_64bits_withSeed(body.data(), body.size(), header.section_count) != header.checksum) {
    return Invalid("corrupt: its checksum does not match its contents");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Sections> Sections::Parse(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return ParseWhole({*owner, owner});
}

absl::StatusOr<Sections> Sections::ParseWhole(const Section& whole) {
  const auto& [all, owner] = whole;
  RETURN_IF_ERROR(CheckHeader(all));
  const auto header = ReadAt<Header>(all, 0);
  Sections sections;
  for (size_t i = 0; i < header.section_count; ++i) {
    const auto entry = ReadAt<TableEntry>(all, sizeof(Header) + i * sizeof(TableEntry));
    if (entry.name.back() != 0 || entry.offset % kAlignment != 0 || entry.offset > all.size() ||
        entry.size > all.size() - entry.offset) {
      return Invalid("corrupt: entry %d of its table of sections is impossible", i);
    }
    sections.sections_[entry.name.data()] = {all.substr(entry.offset, entry.size), owner};
  }
  sections.known_checksum_ = Hex(header.checksum);
  return sections;
}

absl::StatusOr<Sections> Sections::Read(const std::filesystem::path& path, size_t max_bytes) {
  Section whole;
  RETURN_IF_ERROR(ReadFileInto(path, max_bytes, [&](size_t size) {
    const std::shared_ptr<char> room = RoomForModel(size);
    whole = {{room.get(), size}, room};
    return room.get();
  }));
  absl::StatusOr<Sections> sections = ParseWhole(whole);
  RETURN_IF_ERROR(WithContext(sections.status(), path.string()));
  return sections;
}

std::vector<std::string_view> Sections::Parts(std::string& header_and_table) const {
  static constexpr std::array<char, kAlignment> kPadding{};
  header_and_table.assign(sizeof(Header) + sections_.size() * sizeof(TableEntry), 0);
  std::vector<std::string_view> parts = {header_and_table};
  Header header{.total_bytes = header_and_table.size()};
  for (const auto& [name, section] : sections_) {
    TableEntry entry{.offset = header.total_bytes, .size = section.bytes.size()};
    name.copy(entry.name.data(), entry.name.size() - 1);
    std::memcpy(&header_and_table[sizeof(Header) + header.section_count++ * sizeof(TableEntry)], &entry,
                sizeof(entry));
    parts.push_back(section.bytes);
    parts.emplace_back(kPadding.data(), (kAlignment - entry.size % kAlignment) % kAlignment);
    header.total_bytes += entry.size + parts.back().size();
  }

  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(), XXH3_freeState);
  XXH3_64bits_reset_withSeed(hash.get(), header.section_count);
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string_view part = parts[i].substr(i == 0 ? sizeof(Header) : 0);
    XXH3_64bits_update(hash.get(), part.data(), part.size());
  }
  header.checksum = XXH3_64bits_digest(hash.get());
  std::memcpy(header_and_table.data(), &header, sizeof(header));
  return parts;
}

std::string Sections::Serialize() const {
  std::string header, bytes;
  const std::vector<std::string_view> parts = Parts(header);
  bytes.reserve(ReadAt<Header>(header, 0).total_bytes);
  for (const std::string_view part : parts) bytes += part;
  return bytes;
}

absl::Status Sections::Write(const std::filesystem::path& path) const {
  std::string header;
  return WriteFileAtomically(path, Parts(header));
}

std::string Sections::Checksum() const {
  if (!known_checksum_.empty()) return known_checksum_;
  std::string header;
  return Hex(ReadAt<Header>(Parts(header).front(), 0).checksum);
}

void Sections::Put(const std::string& name, Section section) {
  assert(name.size() < sizeof(TableEntry::name));
  sections_[name] = std::move(section);
  known_checksum_.clear();
}

absl::StatusOr<std::string_view> Sections::Text(const std::string& name) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) return Invalid("inconsistent: it has no section %s", name);
  return found->second.bytes;
}

absl::Status Sections::WrongSize(const std::string& name) {
  return Invalid("inconsistent: section %s has the wrong size", name);
}

absl::Status Sections::Inconsistent(const std::string& name) {
  return Invalid("inconsistent: section %s holds impossible values", name);
}

}  // namespace bearings
