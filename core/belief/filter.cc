#include "core/belief/filter.h"

#include <algorithm>
#include <utility>

#include "core/belief/localizer.h"
#include "core/belief/motion.h"
#include "core/belief/update.h"
#include "core/map/model.h"

namespace bearings {
namespace {

/// A robot that is sure of its pose still looks for rivals this often, in frames.
constexpr int kSearchEvery = 100;
/// By odometry, a frame less new than this is from the same pose as the last.
constexpr double kSamePose = 0.03;
// Changes of fingerprint: below the first it is the same picture, and above the second a wholly new one.
constexpr double kSamePicture = 0.02, kNewPicture = 0.3;
/// Without odometry, a robot is thought to move and turn at about this rate, each second.
constexpr double kUnmeasuredSpeed = 0.8;
constexpr double kUsualIntervalS = 0.4;
/// A motion of this many metres or radians shows as several pixels in any room.
constexpr double kMustShow = 0.03;

double NoveltyOfPicture(double change) {
  return change < kSamePicture ? 0 : std::min(1.0, change / kNewPicture);
}

bool HasMoved(const Memory::Shown& shown) { return !(shown.moved_since_reference <= kMustShow); }

}  // namespace

void FilterStep::FollowOdometry(const Frame& frame) {
  const double elapsed_s = fixed_.order.elapsed_s();
  Odometer::Reading reading;
  const bool had_odometry = fixed_.odometer.pose().has_value();
  if (frame.odometry && model_.map().info().metric) {
    reading = fixed_.odometer.Read(*frame.odometry, frame.time_s, options_.odometry_noise);
  } else {
    reading.step = fixed_.odometer.Extrapolate(frame.time_s, options_.odometry_noise);
  }
  fixed_.odometry_invalid = reading.invalid;
  measured_ = reading.step.has_value();
  if (!measured_) {
    if (frame.odometry &&
        had_odometry) {  // It has restarted or gone wrong, so the robot may be anywhere near.
      fixed_.claim.RequireConfirmation();
      fixed_.mount_monitor.Interrupt();
    }
    // The prediction for an image will stand in for this step, which must not be counted again.
    if (frame.image && (!frame.odometry || !frame.odometry->odom_from_robot.IsFinite()))
      fixed_.odometer.Forget();
    fixed_.unmeasured_s += elapsed_s;
    fixed_.claim.Advance(std::nullopt, elapsed_s);
    if (!frame.image && frame.odometry && had_odometry) MoveUnmeasured();
    return;
  }

  const auto& [motion, noise] = *reading.step;
  const double distance = Distance(motion, {});
  const auto follow = [&](Belief& belief) {
    if (options_.decision.marginalize_headings || !model_.map().info().headings_known) {
      Move({}, Sum(reading.step->noise, DiagonalCovariance(distance, 0)),
           belief);  // It cannot tell which way it went.
    } else {
      Move(reading.step->motion, reading.step->noise, belief);
    }
  };
  follow(memory_.belief);
  if (memory_.before_last_frame) follow(*memory_.before_last_frame);
  if (memory_.hint) memory_.hint = Compose(*memory_.hint, motion, noise);
  fixed_.claim.Advance(motion, elapsed_s);
  fixed_.adviser.Turned(motion.yaw);
  fixed_.heading_rad = WrapAngle(fixed_.heading_rad + motion.yaw);
  fixed_.looks.Fade(distance / std::max(model_.map().info().tolerance, model_.map().spacing() / 2));
  fixed_.unmeasured_s = 0;
  for (Memory::Shown& shown : memory_.cameras) {
    shown.moved_since_reference += distance + std::abs(motion.yaw);
    shown.moved_since_new += distance + std::abs(motion.yaw);
  }
}

bool FilterStep::IsFrozen(int camera, const Fingerprint& fingerprint) {
  memory_.cameras.resize(std::max<size_t>(memory_.cameras.size(), camera + 1));
  Memory::Shown& shown = memory_.cameras[camera];
  if (fingerprint.hash != shown.last_hash) shown.moved_since_new = 0;
  shown.last_hash = fingerprint.hash;
  return shown.moved_since_new > kMustShow;
}

void FilterStep::MoveUnmeasured() {
  const Map& map = model_.map();
  const double elapsed_s = std::exchange(fixed_.unmeasured_s, 0);
  double frames = 1;
  if (elapsed_s > 0) {
    if (fixed_.frame_interval_s <= 0) fixed_.frame_interval_s = elapsed_s;
    frames = std::clamp(elapsed_s / fixed_.frame_interval_s, 0.1, 20.0);
    fixed_.frame_interval_s *= 1 + 0.02 * (std::min(frames, 3.0) - 1);
  }
  memory_.before_last_frame.reset();
  if (const Advice advice = fixed_.adviser.advice(); advice.action == Advice::Action::kRotate) {
    if (!map.is_route()) MayHaveTurned(advice.turn_rad, memory_.belief);
    fixed_.adviser.Turned(advice.turn_rad);
    fixed_.heading_rad = WrapAngle(fixed_.heading_rad + advice.turn_rad);
  }
  const double reach = kUnmeasuredSpeed * std::min(elapsed_s > 0 ? elapsed_s : kUsualIntervalS, 60.0);
  const Covariance noise = DiagonalCovariance(reach * 2 * map.info().tolerance, std::min(reach, kPi / 2));
  if (model_.method().traits().has_geometry) {
    Move({}, DiagonalCovariance(reach, std::min(reach, kPi / 2)), memory_.belief);
  } else if (!options_.decision.marginalize_headings) {
    Walk(map, frames, noise, memory_.belief);
  }
}

void FilterStep::Skip() {
  if (!measured_ && fixed_.frames_counted > 0) MoveUnmeasured();
  memory_.belief.Prune(model_.method().traits().max_hypotheses);
}

double FilterStep::Novelty(const Memory::Shown& shown, double change, double heading_rad) const {
  double novelty = measured_ ? fixed_.looks.Novelty(heading_rad, model_.method().traits().field_of_view_rad)
                             : NoveltyOfPicture(change);
  if (measured_ && novelty < kSamePose) novelty = 0;
  if (!fixed_.claim.established() || !shown.known) return novelty;
  // Odometry does not notice a robot being carried, but the picture does.
  return std::max(novelty, std::clamp((change - kNewPicture) / kNewPicture, 0.0, 1.0));
}

double FilterStep::TakeBackEvidence(int camera, double change) {
  if (change > 2 * kNewPicture) {
    memory_.belief = {};
    return 1;
  }
  if (change > 5 * kSamePicture && memory_.before_last_frame && camera == fixed_.camera) {
    memory_.belief = *memory_.before_last_frame;
    return fixed_.last_novelty;
  }
  return 0;
}

void FilterStep::Observe(int camera, const Picture& picture, double camera_offset_rad) {
  Memory::Shown& shown = memory_.cameras[camera];
  const double field_of_view = model_.method().traits().field_of_view_rad;
  const bool established = fixed_.claim.established();
  const double change = shown.known ? picture.fingerprint.ChangeFrom(shown.reference) : 1;
  if (!measured_ && fixed_.frames_counted > 0 && (NoveltyOfPicture(change) > 0 || fixed_.odometer.pose()))
    MoveUnmeasured();
  fixed_.unmeasured_s = 0;

  const double heading = fixed_.heading_rad + camera_offset_rad;
  double novelty = Novelty(shown, change, heading);
  if (established) {
    memory_.before_last_frame.reset();
  } else if (measured_ && novelty == 0 && shown.known && !HasMoved(shown)) {
    novelty = TakeBackEvidence(camera, change);
  }
  if (options_.decision.marginalize_headings && novelty > 0) novelty = 1;  // As the paper counts them.
  if (novelty > 0 || (HasMoved(shown) && !established) || !shown.known) {
    shown = {.reference = picture.fingerprint, .last_hash = shown.last_hash, .known = 1};
    memory_.before_last_frame.reset();
  }
  if (novelty == 0 && !established) return;

  if (!established)
    memory_.before_last_frame =
        measured_ || fixed_.frames_counted == 0 ? std::optional(memory_.belief) : std::nullopt;
  Apply(picture, novelty);
  if (novelty == 0) return;
  fixed_.looks.Add(heading, field_of_view);
  fixed_.camera = camera;
  fixed_.last_novelty = novelty;
  fixed_.frames_counted = std::min(fixed_.frames_counted + 1, 1000);
}

void FilterStep::Apply(const Picture& picture, double novelty) {
  if (options_.decision.marginalize_headings) {
    ForgetHeadings(model_.map(), memory_.belief);
  } else if (fixed_.frames_counted > 0) {
    MayHaveBeenCarried(novelty, memory_.belief);
  }
  // A check would settle on the nearest look-alike within a vague pose, so only a search may place that.
  if (const std::optional<Gaussian> vague =
          memory_.belief.Dissolve(model_.method().traits().widest_check_sigma)) {
    memory_.hint = vague;
  }
  const bool due = novelty > 0 && ++fixed_.frames_since_search >= kSearchEvery;
  const UpdateSummary summary =
      Update(*picture.observer->Observe(picture.image, options_.allowed_views), model_.method().traits(),
             {.novelty = novelty,
              .must_search = due || memory_.hint || (novelty > 0 && !fixed_.claim.established()),
              .usual_log_ratio = fixed_.usual_log_ratio,
              .hint = memory_.hint},
             memory_.belief);
  searched_ = summary.searched;
  if (novelty > 0 && fixed_.claim.established()) {
    // Without geometry a frame either supports the pose or does not.
    misfit_ = model_.method().traits().has_geometry ? summary.misfit : summary.best_log_ratio > 0 ? 0 : 1;
  }
  fixed_.usual_log_ratio = std::lerp(fixed_.usual_log_ratio, summary.best_log_ratio, 0.5);
  if (searched_) fixed_.frames_since_search = 0;
  memory_.hint.reset();
  looked_ = true;
}

}  // namespace bearings
