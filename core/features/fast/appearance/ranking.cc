#include "core/features/fast/appearance/ranking.h"

#include <algorithm>

#include "core/map/map.h"

namespace bearings {

namespace {

/// Only part of how well a view is matched within the survey carries over to another day.
constexpr float kWeightOfCommonness = 0.25F;

}  // namespace

Ranking::Ranking(const Album& album, Pyramid& frame, const std::function<bool(int)>& allowed)
    : album_(album),
      matcher_(album.sketcher.shape(), album.sketcher.Sketch(frame)),
      tail_(album.scales.usual_tail) {
  constexpr size_t kGlancedAt = 256, kRetrieved = 24, kBestGlances = 16;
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
      const float glance = matcher_.Glance(album.Sketch(candidate.view), album.canvas.wraps ? shift : 0);
      glances.emplace_back(glance - kWeightOfCommonness * album.commonness[candidate.view], candidate.view);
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
  // The filter asks about its likeliest poses first, so the views that miss out matter least.
  constexpr size_t kMostCompared = 96;
  if (scores_.size() >= kMostCompared) return {baseline_ - tail_, centre_offset_rad_};
  const auto retrieved = retrieved_shifts_.find(view);
  const PatchMatcher::Result result =
      matcher_.Compare(album_.Sketch(view), retrieved == retrieved_shifts_.end() ? 0 : retrieved->second);
  return scores_[view] = {result.rigid + album_.scales.flexible_weight * result.flexible -
                              kWeightOfCommonness * album_.commonness[view],
                          centre_offset_rad_ + result.shift_pixels / album_.canvas.pixels_per_rad};
}

void Ranking::MeasureTail() {
  constexpr size_t kRunnersUp = 10;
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
  float excess = kWeightOfUsual * album_.scales.usual_tail;
  for (size_t i = 1; i < places.size(); ++i) excess += scores_[places[i]].value - baseline_;
  baseline_ = std::max(baseline_, album_.scales.least_baseline);
  tail_ = excess / (kWeightOfUsual + places.size() - 1);
}

}  // namespace bearings
