#include "core/features/fast/appearance/album.h"

#include <algorithm>

#include "core/map/map.h"
#include "core/map/sections.h"

namespace bearings {

absl::StatusOr<Album> Album::Open(const Sections& sections, const Map& map, const CanvasShape& shape,
                                  const Index& index) {
  Album album{&map, index, shape, SketchShape(shape)};
  ASSIGN_OR_RETURN(album.mean, sections.Array<float>("album.mean", album.sketch.values()));
  ASSIGN_OR_RETURN(album.sketches,
                   sections.Array<int8_t>("album.sketches", album.sketch.values() * map.view_count()));
  ASSIGN_OR_RETURN(album.commonness, sections.Array<float>("album.commonness", map.view_count()));
  ASSIGN_OR_RETURN(album.usual_tail, sections.Value<float>("album.tail"));
  const auto modest = [](float value) { return std::abs(value) < 1e3; };
  if (!std::ranges::all_of(album.mean, modest) || !std::ranges::all_of(album.commonness, modest) ||
      !(album.usual_tail > 1e-6 && modest(album.usual_tail))) {
    return Sections::Inconsistent("album");
  }
  return album;
}

Ranking::Ranking(const Album& album, Pyramid& frame, const std::function<bool(int)>& allowed)
    : album_(album), matcher_(album.sketch, SketchShape::Centre(album.sketch.Measure(frame), album.mean)) {
  const size_t kGlancedAt = 256, kRetrieved = 24, kBestGlances = 16;
  const auto middle = [](const CanvasShape& shape) {
    return (shape.centre_column - shape.width / 2.0) / shape.pixels_per_rad;
  };
  centre_offset_rad_ = middle(album.canvas) - middle(frame.shape(0));

  // The index misses a view that only fine detail tells apart, so many more get a glance at that detail.
  std::vector<std::pair<float, int>> glances;
  for (const Candidate& candidate : album.index.Find(frame, kGlancedAt, allowed)) {
    const auto shift =
        static_cast<int>((candidate.turn_rad - centre_offset_rad_) * album.canvas.pixels_per_rad);
    retrieved_shifts_[candidate.view] = shift;
    if (shortlist_.size() < kRetrieved) {
      shortlist_.push_back(candidate.view);
    } else {
      const float glance = matcher_.Glance(album.Sketch(candidate.view), album.sketch.wraps ? shift : 0);
      glances.emplace_back(glance - 0.25F * album.commonness[candidate.view], candidate.view);
    }
  }
  std::ranges::sort(glances, std::greater());
  for (size_t i = 0; i < std::min(kBestGlances, glances.size()); ++i) shortlist_.push_back(glances[i].second);
  for (const int view : shortlist_) Of(view);
  std::ranges::stable_sort(shortlist_, std::greater(), [&](int view) { return scores_[view].value; });
  MeasureTail();
}

Ranking::Score Ranking::Of(int view) {
  if (const auto known = scores_.find(view); known != scores_.end()) return known->second;
  const auto retrieved = retrieved_shifts_.find(view);
  const PatchMatcher::Result result =
      matcher_.Compare(album_.Sketch(view), retrieved == retrieved_shifts_.end() ? 0 : retrieved->second);
  return scores_[view] = {result.rigid + 2.0F * result.flexible - 0.4F * album_.commonness[view],
                          centre_offset_rad_ + result.shift_pixels / album_.canvas.pixels_per_rad};
}

void Ranking::MeasureTail() {
  const size_t kRunnersUp = 10;
  const Map& map = *album_.map;
  // The neighbours of a good match are good too, so each place counts once.
  const double apart = std::max(2 * map.info().tolerance, 1.5 * map.spacing());
  std::vector<int> places;
  for (const int view : shortlist_) {
    const auto beside = [&](int other) {
      return Distance(map.view(view).pose, map.view(other).pose) <= apart;
    };
    if (places.size() <= kRunnersUp && std::ranges::none_of(places, beside)) places.push_back(view);
  }
  if (places.empty()) return;
  // On a site with few places, the worst of the shortlist stands in for the rest.
  baseline_ = scores_[places.size() > kRunnersUp / 2 ? places.back() : shortlist_.back()].value;
  above_baseline_ = static_cast<int>(places.size());
  constexpr float kWeightOfUsual = 6;  // In runners-up.
  float excess = kWeightOfUsual * album_.usual_tail;
  for (size_t i = 1; i < places.size(); ++i) excess += scores_[places[i]].value - baseline_;
  tail_ = excess / (kWeightOfUsual + places.size() - 1);
}

}  // namespace bearings
