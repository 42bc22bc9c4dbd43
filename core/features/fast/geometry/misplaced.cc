#include "core/features/fast/geometry/misplaced.h"

#include <algorithm>

#include "core/map/map.h"
#include "core/map/median.h"
#include "core/map/parallel.h"
#include "core/map/training.h"

namespace bearings {

PoseCheck FindMisplaced(const SelfTest& test, const Confidence& confidence, int first_view) {
  constexpr double kSureScore = 4;
  constexpr double kFitsAsStated = 0.6, kClearlyBetter = 0.2;  // In Quality.
  const Pose2 eye_from_robot = EyeOnRobot(test.map.info().surveys.back().camera).Inverse();
  std::vector<std::optional<Pose2>> found(test.map.view_count());
  std::vector<double> qualities(test.map.view_count() - first_view);
  ParallelFor(
      "Looking for wrong poses", test.options.listener, static_cast<int>(qualities.size()), [&](int i) {
        const int view = first_view + i;
        Matcher matcher = test.Hiding(view, test.OwnSpot() / 2, test.images.image(view));
        const std::optional<Fit> stated =
            matcher.Track({test.scene.eye(view).pose, DiagonalCovariance(0.02, Radians(0.5))}, 1);
        const double quality = stated && test.IsNear(*stated, view, 0.5) ? stated->agreement.Quality() : 0;
        qualities[i] = quality;
        if (quality > kFitsAsStated) return;
        const std::vector<Fit> fits = matcher.Search();
        if (fits.empty() || test.IsNear(fits.front(), view, 0.5) ||
            confidence.Score(fits.front()) < kSureScore ||
            fits.front().agreement.Quality() < quality + kClearlyBetter) {
          return;
        }
        // A view that nothing else sees may only have met its look-alike. It is misplaced only if what stands
        // at the stated pose contradicts it, or if it fits where it was found better than any look-alike
        // could.
        const bool contradicted = stated && stated->agreement.uncovered_share < 0.5 &&
                                  stated->agreement.contradicted > 0.4 * stated->agreement.explained + 10;
        if (contradicted || confidence.Settles(fits.front())) {
          found[view] = fits.front().alignment.eye.pose * eye_from_robot;
        }
      });
  PoseCheck check{.median_quality = Median(qualities)};
  for (int view = 0; view < test.map.view_count(); ++view) {
    if (found[view]) check.misplaced.push_back({view, *found[view]});
  }
  return check;
}

}  // namespace bearings
