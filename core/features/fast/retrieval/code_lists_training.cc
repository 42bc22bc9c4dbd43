#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/features/fast/retrieval/code_lists.h"
#include "core/map/parallel.h"
#include "core/map/sections.h"

namespace bearings {
namespace {

/// Up to this many codes, reading them all costs less than the rest of a search.
constexpr size_t kAlwaysRead = 36'000;
/// Shorter lists find more for each code read, until comparing their centres costs as much.
constexpr double kListsPerRoot = 4;
/// On 100,000 views this is 18% of the codes, and loses 0.1 points of recall. Half as many lose 0.3.
constexpr double kReadPerRoot = 100;
constexpr size_t kSamplesPerList = 40;
constexpr int kRounds = 6;

void Put(const Code& code, size_t slot, std::vector<CodeBlock>& blocks) {
  for (int i = 0; i < kCodeSize; ++i) blocks[slot / kCodesInBlock].At(slot % kCodesInBlock, i) = code[i];
}

std::vector<CodeBlock> InBlocks(std::span<const Code> codes) {
  std::vector<CodeBlock> blocks(BlocksFor(codes.size()));
  for (size_t i = 0; i < codes.size(); ++i) Put(codes[i], i, blocks);
  return blocks;
}

/// The nearest centre to each code.
std::vector<int> Assign(std::span<const Code> codes, std::span<const Code> centres) {
  std::vector<QueryCode> queries(centres.size());
  for (size_t i = 0; i < centres.size(); ++i) std::ranges::copy(centres[i], queries[i].values);
  constexpr size_t kAtOnce = 1024;
  std::vector<int> nearest(codes.size());
  ParallelFor(static_cast<int>((codes.size() + kAtOnce - 1) / kAtOnce), [&](int part) {
    const size_t first = part * kAtOnce, count = std::min(kAtOnce, codes.size() - first);
    const std::vector<CodeBlock> blocks = InBlocks(codes.subspan(first, count));
    std::array<int32_t, kAtOnce> products{}, best{};
    best.fill(INT32_MIN);
    for (size_t query = 0; query < queries.size(); query += kMostQueries) {
      const size_t some = std::min<size_t>(kMostQueries, queries.size() - query);
      BestProducts(blocks, std::span(queries).subspan(query, some), products.data());
      for (size_t i = 0; i < count; ++i) {
        if (products[i] <= best[i]) continue;
        best[i] = products[i];
        nearest[first + i] = static_cast<int>(query) + (products[i] & (kMostQueries - 1));
      }
    }
  });
  return nearest;
}

/// `count` codes from all over the survey. The step is irrational, so it falls in with no pattern in it.
std::vector<Code> Sample(std::span<const Code> codes, size_t count) {
  std::vector<Code> sample;
  sample.reserve(count);
  for (size_t i = 0; i < count; ++i)
    sample.push_back(codes[static_cast<size_t>(std::fmod(i * std::numbers::phi, 1.0) * codes.size())]);
  return sample;
}

std::vector<Code> FindCentres(std::span<const Code> codes, size_t count) {
  const std::vector<Code> sample = Sample(codes, std::min(codes.size(), kSamplesPerList * count));
  std::vector<Code> centres(sample.begin(), sample.begin() + count);
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<int> nearest = Assign(sample, centres);
    std::vector<std::array<float, kCodeSize>> sums(count);
    for (size_t i = 0; i < sample.size(); ++i)
      std::ranges::transform(sample[i], sums[nearest[i]], sums[nearest[i]].begin(), std::plus());
    std::ranges::transform(sums, centres.begin(), ToCode);
  }
  return centres;
}

}  // namespace

Code ToCode(const std::array<float, kCodeSize>& vector) {
  const float length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 1e-12F));
  Code code{};
  std::ranges::transform(vector, code.begin(), [&](float value) {
    return static_cast<int8_t>(std::clamp(std::round(value * kCodeLength / length), -127.0F, 127.0F));
  });
  return code;
}

void CodeLists::Store(std::span<const Code> codes, Sections& sections) {
  const double root = std::sqrt(codes.size());
  const std::vector<Code> centres = codes.size() <= kAlwaysRead
                                        ? std::vector<Code>(1)
                                        : FindCentres(codes, static_cast<size_t>(kListsPerRoot * root));
  const std::vector<int> nearest = Assign(codes, centres);

  std::vector<size_t> filled(centres.size());
  for (const int list : nearest) ++filled[list];
  std::vector<uint32_t> starts = {0};
  for (size_t& count : filled) starts.push_back(starts.back() + BlocksFor(std::exchange(count, 0)));
  std::vector<CodeBlock> blocks(starts.back());
  std::vector<int32_t> owners(blocks.size() * kCodesInBlock, kNoCode);
  for (size_t code = 0; code < codes.size(); ++code) {
    const size_t slot = size_t{starts[nearest[code]]} * kCodesInBlock + filled[nearest[code]]++;
    Put(codes[code], slot, blocks);
    owners[slot] = static_cast<int32_t>(code);
  }
  sections.PutArray("index.centres", InBlocks(centres));
  sections.PutArray("index.lists", std::move(starts));
  sections.PutArray("index.codes", std::move(blocks));
  sections.PutArray("index.owners", std::move(owners));
  const double read = std::max<double>(kAlwaysRead, kReadPerRoot * root);
  sections.PutValue<uint32_t>("index.blocks_read", BlocksFor(static_cast<size_t>(read)));
}

}  // namespace bearings
