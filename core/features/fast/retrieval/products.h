#pragma once

#include <cstdint>
#include <span>

namespace bearings {

// The vector loops of the whole-map search.

inline constexpr int kCodeSize = 128;  ///< Components in the code of one window.
inline constexpr int kCodesInBlock = 16;
inline constexpr int kMostQueries = 128;

/// Sixteen codes, interleaved so that a search needs no sums across a vector.
struct CodeBlock {
  int8_t values[kCodeSize / 2][kCodesInBlock][2];

  int8_t& At(int code, int component) { return values[component / 2][code][component % 2]; }
  int8_t At(int code, int component) const { return values[component / 2][code][component % 2]; }
};

constexpr size_t BlocksFor(size_t codes) { return (codes + kCodesInBlock - 1) / kCodesInBlock; }

struct QueryCode {
  int16_t values[kCodeSize];  ///< Its length must be under 2^11.
};

/// out = the sum of input[i] * basis[i], where `basis` has kCodeSize values for each input.
void Project(std::span<const float> input, const float* basis, std::span<float, kCodeSize> out);

/// The way back: from each values[i] it takes code . basis[i].
void SubtractProjection(std::span<const float, kCodeSize> code, const float* basis, std::span<float> values);

/// For each code, the largest of (its dot product with a query) * kMostQueries + (that query's index).
void BestProducts(std::span<const CodeBlock> blocks, std::span<const QueryCode> queries, int32_t* best);

}  // namespace bearings
