#include "core/features/fast/retrieval/code_lists.h"

#include <algorithm>
#include <numeric>

#include "core/map/sections.h"

namespace bearings {

absl::StatusOr<CodeLists> CodeLists::Open(const Sections& sections, int code_count) {
  CodeLists lists;
  ASSIGN_OR_RETURN(lists.starts_, sections.Array<uint32_t>("index.lists"));
  if (lists.starts_.size() < 2 || !std::ranges::is_sorted(lists.starts_)) {
    return Sections::Inconsistent("index.lists");
  }
  const size_t blocks = lists.starts_.back();
  ASSIGN_OR_RETURN(lists.centres_,
                   sections.Array<CodeBlock>("index.centres", BlocksFor(lists.starts_.size() - 1)));
  ASSIGN_OR_RETURN(lists.blocks_, sections.Array<CodeBlock>("index.codes", blocks));
  ASSIGN_OR_RETURN(lists.owners_, sections.Array<int32_t>("index.owners", blocks * kCodesInBlock));
  ASSIGN_OR_RETURN(lists.blocks_read_, sections.Value<uint32_t>("index.blocks_read"));

  std::vector<int32_t> slots(code_count, kNoCode);
  for (size_t slot = 0; slot < lists.owners_.size(); ++slot) {
    const int32_t code = lists.owners_[slot];
    if (code < kNoCode || code >= code_count) return Sections::Inconsistent("index.owners");
    if (code != kNoCode) slots[code] = static_cast<int32_t>(slot);
  }
  if (std::ranges::count(slots, kNoCode) > 0) return Sections::Inconsistent("index.owners");
  lists.slots_ = std::make_shared<const std::vector<int32_t>>(std::move(slots));
  return lists;
}

std::vector<int> CodeLists::ListsToRead(std::span<const QueryCode> queries) const {
  std::vector<int32_t> nearness(centres_.size() * kCodesInBlock);
  BestProducts(centres_, queries, nearness.data());
  std::vector<int> lists(starts_.size() - 1);
  std::iota(lists.begin(), lists.end(), 0);
  std::ranges::stable_sort(lists, std::greater(), [&](int list) { return nearness[list]; });
  size_t count = 0;
  for (size_t blocks = 0; count < lists.size() && blocks <= blocks_read_; ++count)
    blocks += starts_[lists[count] + 1] - starts_[lists[count]];
  lists.resize(count);
  return lists;
}

std::vector<CodeLists::Hit> CodeLists::Nearest(std::span<const QueryCode> queries, size_t count,
                                               const std::function<bool(int)>& allowed) const {
  const std::vector<int> lists = ListsToRead(queries);
  const auto slots_in = [&](int list) { return size_t{starts_[list + 1] - starts_[list]} * kCodesInBlock; };
  std::vector<int32_t> products(
      std::transform_reduce(lists.begin(), lists.end(), size_t{0}, std::plus(), slots_in));
  int32_t* next = products.data();
  for (const int list : lists) {
    BestProducts(blocks_.subspan(starts_[list], slots_in(list) / kCodesInBlock), queries, next);
    next += slots_in(list);
  }

  // A sample of the products gives a level that a few more than `count` reach. If too few do, it is lowered.
  constexpr size_t kSampleEvery = 17;
  std::vector<int32_t> sample;
  for (size_t i = 0; i < products.size(); i += kSampleEvery) sample.push_back(products[i]);
  std::vector<std::pair<int32_t, int>> kept;  // Products, and their codes.
  int32_t least = 0;
  for (size_t rank = 4 + 3 * count / (2 * kSampleEvery); kept.size() < count && least != INT32_MIN;
       rank *= 3) {
    least = INT32_MIN;
    if (rank < sample.size()) {
      std::ranges::nth_element(sample, sample.begin() + rank, std::greater());
      least = sample[rank];
    }
    kept.clear();
    const int32_t* product = products.data();
    for (const int list : lists) {
      for (const int32_t code : owners_.subspan(size_t{starts_[list]} * kCodesInBlock, slots_in(list))) {
        if (*product >= least && code != kNoCode && allowed(code)) kept.emplace_back(*product, code);
        ++product;
      }
    }
  }
  std::ranges::sort(kept, std::greater());
  kept.resize(std::min(kept.size(), count));

  std::vector<Hit> hits;
  hits.reserve(kept.size());
  for (const auto& [product, code] : kept)
    hits.push_back(
        {code, product & (kMostQueries - 1), product / (kMostQueries * kQueryLength * kCodeLength)});
  return hits;
}

double CodeLists::Similarity(int code, int other) const {
  const int a = (*slots_)[code], b = (*slots_)[other];
  const CodeBlock &first = blocks_[a / kCodesInBlock], &second = blocks_[b / kCodesInBlock];
  int product = 0;
  for (int pair = 0; pair < kCodeSize / 2; ++pair) {
    const int8_t *x = first.values[pair][a % kCodesInBlock], *y = second.values[pair][b % kCodesInBlock];
    product += x[0] * y[0] + x[1] * y[1];
  }
  return product / (kCodeLength * kCodeLength);
}

}  // namespace bearings
