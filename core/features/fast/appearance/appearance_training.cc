#include <algorithm>

#include "core/features/fast/appearance/appearance_method.h"
#include "core/features/fast/appearance/ranking.h"
#include "core/features/fast/view_images.h"
#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {
namespace {

/// Ranks a view against those further than `hidden` from it.
Ranking RankFromAfar(const Album& album, Pyramid& frame, int view, double hidden) {
  const Map& map = *album.map;
  return {album, frame,
          [&](int other) { return Distance(map.view(view).pose, map.view(other).pose) > hidden; }};
}

/// Flexible patches bridge a change of viewpoint, at the price of more false matches. They are worth that
/// only where the scene changes slowly enough from view to view that a view finds its neighbours.
float ChooseFlexibleWeight(const Album& album, const ViewImages& images) {
  const Map& map = *album.map;
  const int samples = std::min(200, map.view_count());
  std::vector<int> found(samples);
  ParallelFor(samples, [&](int sample) {
    const int view = static_cast<int>(int64_t{sample} * map.view_count() / samples);
    Pyramid frame = images.Draw(view);
    const Ranking ranking = RankFromAfar(album, frame, view, map.spacing() / 2);
    found[sample] = !ranking.shortlist().empty() &&
                    Distance(map.view(view).pose, map.view(ranking.shortlist().front()).pose) <=
                        std::max(map.info().tolerance, 1.5 * map.spacing());
  });
  const double share = static_cast<double>(std::ranges::count(found, 1)) / samples;
  return static_cast<float>(std::lerp(0.3, 6.0, std::clamp((share - 0.5) / 0.4, 0.0, 1.0)));
}

/// The typical best score of a picture from another site. The survey's own, upside down, stand in for those.
float ScoreOfStrangers(const Album& album, const ViewImages& images) {
  const int samples = std::min(100, images.count());
  std::vector<float> best(samples);
  ParallelFor(samples, [&](int sample) {
    const int view = static_cast<int>(int64_t{sample} * images.count() / samples);
    GreyImage image = images.image(view);
    std::ranges::reverse(image.pixels);
    Pyramid frame(images.canvas(view), image);
    Ranking ranking(album, frame);
    best[sample] = ranking.Of(ranking.shortlist().front()).value;
  });
  return Median(best);
}

}  // namespace

absl::Status TrainAppearance(const Map& map, const Index& index, const ViewImages& images,
                             const TrainOptions& options, Sections& sections) {
  Sketcher::Train(images, sections);
  ASSIGN_OR_RETURN(const Sketcher sketcher, Sketcher::Open(sections, images.shape()));
  const size_t values = sketcher.shape().values();
  std::vector<int8_t> sketches(values * images.count());
  ParallelFor("Sketching views", options.listener, map.view_count(), [&](int view) {
    Pyramid frame = images.Draw(view);
    std::ranges::copy(sketcher.Sketch(frame), &sketches[view * values]);
  });
  const std::vector<float> none(images.count());
  Album album{
      &map, index, images.shape(), sketcher, sketches, none, {.flexible_weight = 2, .usual_tail = 0.02F}};
  album.scales.flexible_weight = ChooseFlexibleWeight(album, images);

  // With its own surroundings hidden, all that a view finds is wrong.
  std::vector<float> commonness(images.count()), baselines(images.count()), tails(images.count());
  ParallelFor("Comparing views", options.listener, map.view_count(), [&](int view) {
    Pyramid frame = images.Draw(view);
    const Ranking ranking =
        RankFromAfar(album, frame, view, 2 * std::max(map.info().tolerance, map.spacing()));
    commonness[view] = ranking.baseline() + ranking.tail();
    baselines[view] = ranking.baseline();
    tails[view] = ranking.tail();
  });
  const float usual = Median(commonness);
  for (float& value : commonness) value -= usual;
  // Another season lowers the runners-up by up to a third. Another site lowers them much more.
  album.scales.least_baseline = std::max(0.65F * Median(baselines), ScoreOfStrangers(album, images));
  album.scales.usual_tail = Median(tails);
  sections.PutValue("album.scales", album.scales);
  sections.PutArray("album.commonness", std::move(commonness));
  sections.PutArray("album.sketches", std::move(sketches));
  return absl::OkStatus();
}

}  // namespace bearings
