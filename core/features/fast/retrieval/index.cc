#include "core/features/fast/retrieval/index.h"

#include <algorithm>

#include "core/formats/pose.h"
#include "core/map/sections.h"

namespace bearings {

absl::StatusOr<Index> Index::Open(const Sections& sections, const CanvasShape& shape, int view_count) {
  Index index;
  index.shape_ = shape;
  index.view_count_ = view_count;
  const size_t values = Windows::ValuesIn(Windows::WidthFor(shape));
  const size_t blocks = (view_count * kCodesInView + kCodesInBlock - 1) / kCodesInBlock;
  ASSIGN_OR_RETURN(index.mean_, sections.Array<float>("index.mean", values));
  ASSIGN_OR_RETURN(index.basis_, sections.Array<float>("index.basis", values * kCodeSize));
  ASSIGN_OR_RETURN(index.blocks_, sections.Array<CodeBlock>("index.codes", blocks));
  const auto modest = [](float value) { return std::abs(value) < 1e6; };
  if (!std::ranges::all_of(index.mean_, modest) || !std::ranges::all_of(index.basis_, modest)) {
    return Sections::Inconsistent("index.basis");
  }
  return index;
}

std::vector<Candidate> Index::Find(Pyramid& frame, size_t count,
                                   const std::function<bool(int)>& allowed) const {
  constexpr float kQueryLength = 2000;
  const int width = Windows::WidthFor(shape_);
  const Windows windows(frame);
  const std::vector<int> starts = Windows::Starts(frame.shape(0), width);
  std::vector<QueryCode> queries(starts.size());
  for (size_t i = 0; i < starts.size(); ++i) {
    std::ranges::transform(windows.Code(starts[i], mean_, basis_.data()), queries[i].values,
                           [](float value) { return static_cast<int16_t>(value * kQueryLength); });
  }
  const std::unique_ptr<int32_t[]> best(new int32_t[blocks_.size() * kCodesInBlock]);
  BestProducts(blocks_, queries, best.get());

  // A heap of (product, code), with the worst at the front.
  std::vector<std::pair<int32_t, int>> kept;
  for (int view = 0; view < view_count_; ++view) {
    const int32_t* code = &best[static_cast<size_t>(view) * kCodesInView];
    if (kept.size() == count && std::max({code[0], code[1], code[2]}) <= kept.front().first) continue;
    if (allowed && !allowed(view)) continue;
    if (kept.size() == count) {
      std::ranges::pop_heap(kept, std::greater());
      kept.pop_back();
    }
    code = std::max_element(code, code + kCodesInView);
    kept.emplace_back(*code, code - best.get());
    std::ranges::push_heap(kept, std::greater());
  }
  std::ranges::sort_heap(kept, std::greater());

  const std::array<int, kCodesInView> stored_starts = Windows::StoredStarts(shape_, width);
  std::vector<Candidate> candidates;
  candidates.reserve(kept.size());
  for (const auto& [product, code] : kept) {
    const double turn = Windows::Azimuth(shape_, stored_starts[code % kCodesInView], width) -
                        Windows::Azimuth(frame.shape(0), starts[product & (kMostQueries - 1)], width);
    candidates.push_back(
        {code / kCodesInView, WrapAngle(turn), product / (kMostQueries * kQueryLength * kStoredLength)});
  }
  return candidates;
}

double Index::Difference(int view, int other) const {
  const int a = view * kCodesInView + 1, b = other * kCodesInView + 1;
  int product = 0;
  const CodeBlock &first = blocks_[a / kCodesInBlock], &second = blocks_[b / kCodesInBlock];
  for (int pair = 0; pair < kCodeSize / 2; ++pair) {
    const int8_t *x = first.values[pair][a % kCodesInBlock], *y = second.values[pair][b % kCodesInBlock];
    product += x[0] * y[0] + x[1] * y[1];
  }
  constexpr double kAlike = 0.7, kUnrelated = 0.3;  // Cosines.
  return std::clamp((kAlike - product / (kStoredLength * kStoredLength)) / (kAlike - kUnrelated), 0.0, 1.0);
}

}  // namespace bearings
