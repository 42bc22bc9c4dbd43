#include "core/features/fast/retrieval/index.h"

#include <algorithm>

#include "core/formats/pose.h"
#include "core/map/sections.h"

namespace bearings {

absl::StatusOr<Index> Index::Open(const Sections& sections, const CanvasShape& shape, int view_count) {
  Index index;
  index.shape_ = shape;
  const size_t values = Windows::ValuesIn(Windows::WidthFor(shape));
  ASSIGN_OR_RETURN(index.mean_, sections.Array<float>("index.mean", values));
  ASSIGN_OR_RETURN(index.basis_, sections.Array<float>("index.basis", values * kCodeSize));
  ASSIGN_OR_RETURN(index.codes_, CodeLists::Open(sections, view_count * kCodesInView));
  const auto modest = [](float value) { return std::abs(value) < 1e6; };
  if (!std::ranges::all_of(index.mean_, modest) || !std::ranges::all_of(index.basis_, modest)) {
    return Sections::Inconsistent("index.basis");
  }
  return index;
}

std::vector<Candidate> Index::Find(Pyramid& frame, size_t count,
                                   const std::function<bool(int)>& allowed) const {
  const int width = Windows::WidthFor(shape_);
  const Windows windows(frame);
  const std::vector<int> starts = Windows::Starts(frame.shape(0), width);
  std::vector<QueryCode> queries(starts.size());
  for (size_t i = 0; i < starts.size(); ++i) {
    std::ranges::transform(windows.Code(starts[i], mean_, basis_.data()), queries[i].values,
                           [](float value) { return static_cast<int16_t>(value * kQueryLength); });
  }
  const auto in_allowed_view = [&](int code) { return !allowed || allowed(code / kCodesInView); };

  const std::array<int, kCodesInView> stored_starts = Windows::StoredStarts(shape_, width);
  std::vector<Candidate> candidates;
  for (const auto& [code, query, similarity] :
       codes_.Nearest(queries, count * kCodesInView, in_allowed_view)) {
    const int view = code / kCodesInView;
    if (std::ranges::find(candidates, view, &Candidate::view) != candidates.end()) continue;
    const double turn = Windows::Azimuth(shape_, stored_starts[code % kCodesInView], width) -
                        Windows::Azimuth(frame.shape(0), starts[query], width);
    candidates.push_back({view, WrapAngle(turn), similarity});
    if (candidates.size() == count) break;
  }
  return candidates;
}

double Index::Difference(int view, int other) const {
  constexpr double kAlike = 0.7, kUnrelated = 0.3;  // Cosines.
  const double similarity = codes_.Similarity(view * kCodesInView + 1, other * kCodesInView + 1);
  return std::clamp((kAlike - similarity) / (kAlike - kUnrelated), 0.0, 1.0);
}

}  // namespace bearings
