#include "tests/core/long_run.h"

#include <algorithm>

#include "core/map/median.h"
#include "core/map/parallel.h"
#include "tests/core/ride.h"

namespace bearings {
namespace {

struct Claimed {
  double error;
  bool in_ellipse;
};

bool InEllipse(const Estimate& estimate, const Pose2& truth) {
  constexpr double kChiSquared2At95 = 5.991;
  const Covariance& c = estimate.covariance;
  const double dx = estimate.map_from_robot.x - truth.x, dy = estimate.map_from_robot.y - truth.y;
  return (c[4] * dx * dx - 2 * c[1] * dx * dy + c[0] * dy * dy) / (c[0] * c[4] - c[1] * c[1]) <=
         kChiSquared2At95;
}

}  // namespace

LongRunResult RunLong(const LongRunOptions& options) {
  SurveyedSite warehouse{sim::MakeWarehouse(
      {.aisles = options.aisles, .aisle_length = options.aisle_length, .seed = options.seed})};
  warehouse.model = Survey({warehouse.site, kFrontCamera, kImageSize}, sim::PlanRoute(warehouse.site, 0.4),
                           {.camera = kFrontCamera});

  const int robots = options.frames / options.frames_for_each_robot;
  std::vector<std::vector<Claimed>> claims(robots);
  std::vector<int> wrong(robots), searches(robots);
  ParallelFor(robots, [&](int i) {
    const uint64_t seed = options.seed * 1000 + i + 1;
    sim::Random random{seed};
    Ride ride(warehouse, warehouse.site.tour.RandomPose(random),
              {.speed_m_per_s = 2, .slips_per_m = 0.02, .skew_s = 0.03, .seed = seed});
    ride.renderer = {warehouse.site,
                     kFrontCamera,
                     kImageSize,
                     {.relighting = 1, .passers_by = 0.15, .shutter_s = 0.02, .seed = seed}};
    for (int frame = 0; frame < options.frames_for_each_robot; ++frame) {
      const Answer answer = ride.Drive(1).front();
      searches[i] += answer.searched;
      if (answer.state == State::kLocalized)
        claims[i].push_back({ride.Error(answer), InEllipse(*answer.estimate, ride.truth())});
    }
    wrong[i] = ride.wrong_claims;
  });

  LongRunResult result{.views = warehouse.model->map().view_count()};
  std::vector<double> errors;
  for (int i = 0; i < robots; ++i) {
    result.wrong_claims += wrong[i];
    result.searched_share += static_cast<double>(searches[i]) / options.frames;
    for (const auto& [error, in_ellipse] : claims[i]) {
      errors.push_back(error);
      result.share_within_15_cm += error <= 0.15;
      result.share_in_95_percent_ellipse += in_ellipse;
    }
  }
  result.localized_share = static_cast<double>(errors.size()) / options.frames;
  result.share_within_15_cm /= std::max<size_t>(1, errors.size());
  result.share_in_95_percent_ellipse /= std::max<size_t>(1, errors.size());
  result.median_error = Median(errors);
  return result;
}

}  // namespace bearings
