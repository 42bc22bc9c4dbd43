#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/features/fast/retrieval/products.h"

namespace bearings {

class Sections;

/// A unit vector in bytes.
using Code = std::array<int8_t, kCodeSize>;
inline constexpr float kCodeLength = 300;  ///< A component seldom reaches 127 / 300 of the length.
inline constexpr float kQueryLength = 2000;

Code ToCode(const std::array<float, kCodeSize>& vector);

/// Codes grouped into lists of similar ones, so that a search of a large map reads only the lists whose
/// centres are nearest to its queries (an inverted file: Sivic and Zisserman 2003). Immutable.
class CodeLists {
 public:
  struct Hit {
    int code = 0, query = 0;
    double similarity = 0;  ///< A cosine.
  };

  /// Groups the codes by spherical k-means, unless they are so few that every search reads them all.
  static void Store(std::span<const Code> codes, Sections& sections);
  static absl::StatusOr<CodeLists> Open(const Sections& sections, int code_count);

  /// The `count` codes that are nearest to any of the queries and that `allowed` passes, the best first.
  /// Costs O(√codes) on a large map.
  std::vector<Hit> Nearest(std::span<const QueryCode> queries, size_t count,
                           const std::function<bool(int code)>& allowed) const;

  /// The cosine between two stored codes.
  double Similarity(int code, int other) const;

 private:
  static constexpr int32_t kNoCode = -1;

  std::vector<int> ListsToRead(std::span<const QueryCode> queries) const;

  std::span<const CodeBlock> centres_, blocks_;
  std::span<const uint32_t> starts_;                   ///< The first block of each list, and then the end.
  std::span<const int32_t> owners_;                    ///< The code in each slot of the blocks.
  std::shared_ptr<const std::vector<int32_t>> slots_;  ///< The way back.
  uint32_t blocks_read_ = 0;                           ///< By one search.
};

}  // namespace bearings
