#include "core/belief/memory.h"

#include <algorithm>

#include "core/map/model.h"

namespace bearings {
namespace {

constexpr size_t kMostHypotheses = 4096;

bool IsValid(const Gaussian& gaussian) {
  const auto& [x, y, yaw] = gaussian.pose;
  return std::abs(x) < 1e12 && std::abs(y) < 1e12 && std::abs(yaw) <= kPi &&
         IsCovariance(gaussian.covariance);
}

bool IsValid(const Memory::Fixed& fixed) {
  return fixed.order.IsValid() && fixed.odometer.IsValid() && fixed.claim.IsValid() &&
         fixed.adviser.IsValid() && fixed.looks.IsValid() && fixed.mount_monitor.IsValid() &&
         std::isfinite(fixed.unmeasured_s + fixed.usual_log_ratio) && std::abs(fixed.heading_rad) <= kPi &&
         fixed.last_novelty >= 0 && fixed.last_novelty <= 1 && std::isfinite(fixed.frame_interval_s) &&
         fixed.frames_counted >= 0 && fixed.frames_counted <= 1000 && fixed.frames_since_search >= 0 &&
         fixed.frames_since_search < 1'000'000;
}

void Store(const Belief& belief, const std::string& name, Sections& sections) {
  sections.PutArray(name, belief.hypotheses);
  sections.PutArray<double>(name + ".rest",
                            {belief.elsewhere, belief.unlisted, belief.nowhere, belief.twin_log_odds});
}

absl::StatusOr<Belief> OpenBelief(const Sections& sections, const std::string& name) {
  ASSIGN_OR_RETURN(const auto hypotheses, sections.Array<Hypothesis>(name));
  ASSIGN_OR_RETURN(const auto rest, sections.Array<double>(name + ".rest", 4));
  double total = rest[0] + rest[1] + rest[2];
  bool valid =
      hypotheses.size() <= kMostHypotheses && std::ranges::min(rest.first(3)) >= 0 && std::abs(rest[3]) < 100;
  for (const Hypothesis& h : hypotheses) {
    valid = valid && IsValid(h.where) && h.weight >= 0 && std::abs(h.speed) < 1e6 && h.speed_variance >= 0 &&
            h.speed_variance < 1e12 && h.view >= -1;
    total += h.weight;
  }
  if (!valid || !(std::abs(total - 1) < 1e-6)) return Sections::Inconsistent(name);
  return Belief{{hypotheses.begin(), hypotheses.end()}, rest[0], rest[1], rest[2], rest[3]};
}

}  // namespace

void Memory::Rebase(const Map& map) {
  before_last_frame.reset();
  for (Hypothesis& hypothesis : belief.hypotheses) {
    hypothesis.view = map.NearestView(hypothesis.where.pose, 4 * map.spacing(), map.spacing());
  }
}

std::string Memory::Save(const Model& model) const {
  Sections sections;
  sections.PutText("session.map", model.map().info().id);
  sections.PutText("session.model", model.version());
  sections.PutValue("session.fixed", fixed);
  sections.PutArray("session.cameras", cameras);
  Store(belief, "session.belief", sections);
  if (before_last_frame) Store(*before_last_frame, "session.before", sections);
  if (hint) sections.PutValue("session.hint", *hint);
  return sections.Serialize();
}

absl::StatusOr<Memory> Memory::Restore(std::string saved, const Model& model) {
  ASSIGN_OR_RETURN(const Sections sections, Sections::Parse(std::move(saved)));
  ASSIGN_OR_RETURN(const std::string_view map_id, sections.Text("session.map"));
  ASSIGN_OR_RETURN(const std::string_view version, sections.Text("session.model"));
  if (map_id != model.map().info().id) {
    return absl::FailedPreconditionError("the session was saved on another map than " +
                                         model.map().info().id);
  }
  Memory memory;
  ASSIGN_OR_RETURN(memory.fixed, sections.Value<Fixed>("session.fixed"));
  if (!IsValid(memory.fixed)) return Sections::Inconsistent("session.fixed");
  ASSIGN_OR_RETURN(const auto cameras, sections.Array<Shown>("session.cameras"));
  if (cameras.size() > kMaxCameras) return Sections::Inconsistent("session.cameras");
  memory.cameras.assign(cameras.begin(), cameras.end());
  ASSIGN_OR_RETURN(memory.belief, OpenBelief(sections, "session.belief"));
  if (sections.Has("session.before")) {
    ASSIGN_OR_RETURN(memory.before_last_frame, OpenBelief(sections, "session.before"));
  }
  if (sections.Has("session.hint")) {
    ASSIGN_OR_RETURN(memory.hint, sections.Value<Gaussian>("session.hint"));
    if (!IsValid(*memory.hint)) return Sections::Inconsistent("session.hint");
  }
  memory.belief.Prune(model.method().traits().max_hypotheses);
  if (memory.before_last_frame) memory.before_last_frame->Prune(model.method().traits().max_hypotheses);
  if (version != model.version()) memory.Rebase(model.map());
  const auto in_map = [&](const Belief& belief) {
    return std::ranges::all_of(belief.hypotheses,
                               [&](const Hypothesis& h) { return h.view < model.map().view_count(); });
  };
  if (!in_map(memory.belief) || (memory.before_last_frame && !in_map(*memory.before_last_frame))) {
    return Sections::Inconsistent("session.belief");
  }
  return memory;
}

}  // namespace bearings
