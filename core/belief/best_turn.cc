#include "core/belief/best_turn.h"

#include <algorithm>

#include "core/features/method.h"
#include "core/map/map.h"

namespace bearings {
namespace {

constexpr size_t kCompared = 12;
constexpr int kTurnsEachWay = 12;
/// A heading that is less new than this has been seen.
constexpr double kLeastNovelty = 0.12;
/// What a wholly new view is worth if the robot is at none of the hypotheses: it often finds the place.
const double kGainOfASearchNats = 2.0;
/// Each look has a cost beyond the turn itself: stopping, a frame, and the answer's round trip.
const double kCostOfALookS = 4.0;

/// The views around one hypothesis, gathered once for all the turns that are weighed.
class Surroundings {
 public:
  Surroundings(const Pose2& pose, const Map& map)
      : radius_(std::max(1.5 * map.spacing(), 2 * map.info().tolerance)), step_rad_(map.heading_step_rad()) {
    for (const int view : map.ViewsNear(pose, radius_)) {
      const Pose2& other = map.view(view).pose;
      views_.push_back({view, Distance(pose, other), WrapAngle(other.yaw - pose.yaw)});
    }
  }

  /// The view that it would see after a turn, or -1 if the survey never looked that way.
  int ViewAfter(double turn_rad, double field_of_view_rad) const {
    turn_rad = WrapAngle(turn_rad);
    int nearest = -1;
    double least = INFINITY;
    for (const auto& [view, distance, turn_to_it] : views_) {
      if (distance >= least) continue;
      const double apart = std::abs(turn_to_it - turn_rad), gap = std::min(apart, 2 * kPi - apart);
      if (const double cost = distance + 2 * radius_ * gap; cost < least) {
        least = cost;
        nearest = gap <= std::max(field_of_view_rad / 2, step_rad_) ? view : -1;
      }
    }
    return nearest;
  }

 private:
  struct NearbyView {
    int view;
    double distance, turn_rad;
  };

  double radius_, step_rad_;
  std::vector<NearbyView> views_;
};

std::vector<Surroundings> SurroundingsOfHeaviest(const Belief& belief, const Map& map) {
  std::vector<Surroundings> all;
  while (all.size() < std::min(kCompared, belief.hypotheses.size())) {
    all.emplace_back(belief.hypotheses[all.size()].where.pose, map);
  }
  return all;
}

double GainBits(const Belief& belief, const std::vector<Surroundings>& surroundings, const Method& method,
                const Outlook& outlook, double turn_rad) {
  const double field_of_view = method.traits().field_of_view_rad;
  const double novelty = outlook.looks.Novelty(outlook.heading_rad + turn_rad, field_of_view);
  const size_t count = surroundings.size();
  std::array<int, kCompared> views{};
  double uncovered = 1;
  for (size_t i = 0; i < count; ++i) {
    views[i] = surroundings[i].ViewAfter(turn_rad + outlook.camera_offset_rad, field_of_view);
    uncovered -= belief.hypotheses[i].weight;
  }
  uncovered = std::max(0.0, uncovered);

  double gain_nats = uncovered * novelty * kGainOfASearchNats;
  for (size_t i = 0; i < count; ++i) {
    if (views[i] < 0) continue;
    double surviving = uncovered * std::exp(-novelty * method.Separation(views[i], -1));
    for (size_t j = 0; j < count; ++j) {
      const double separation = views[j] == views[i] ? 0 : method.Separation(views[i], views[j]);
      surviving += belief.hypotheses[j].weight * std::exp(-novelty * separation);
    }
    gain_nats -= belief.hypotheses[i].weight * std::log(std::min(1.0, surviving));
  }
  return gain_nats / std::numbers::ln2;
}

}  // namespace

double ExpectedGain(const Belief& belief, const Map& map, const Method& method, const Outlook& outlook,
                    double turn_rad) {
  return GainBits(belief, SurroundingsOfHeaviest(belief, map), method, outlook, turn_rad);
}

std::optional<Turn> BestTurn(const Belief& belief, const Map& map, const Method& method,
                             const Outlook& outlook, const TurnOptions& options) {
  const std::vector<Surroundings> surroundings = SurroundingsOfHeaviest(belief, map);
  std::optional<Turn> best;
  double best_rate = -1;
  for (int step = kTurnsEachWay; step > -kTurnsEachWay; --step) {
    const double angle = step * kPi / kTurnsEachWay;
    const double novelty =
        outlook.looks.Novelty(outlook.heading_rad + angle, method.traits().field_of_view_rad);
    if (step == 0 || novelty < kLeastNovelty) continue;
    const double gain = GainBits(belief, surroundings, method, outlook, angle);
    const double stops = std::ceil(std::abs(angle) / options.max_turn_rad - 1e-9);
    const double seconds =
        std::abs(angle) / options.speed_rad_per_s + stops * (options.settle_s + kCostOfALookS);
    if (gain / seconds > best_rate) {
      best_rate = gain / seconds;
      best = {std::clamp(angle, -options.max_turn_rad, options.max_turn_rad), gain};
    }
  }
  return best;
}

}  // namespace bearings
