#include "server/fleet/regions.h"

#include <algorithm>
#include <cmath>

#include "core/map/model.h"

namespace bearings::server {
namespace {

constexpr double kSideInTolerances = 4;
/// A region is judged by about its last this many visits, so that a busy one shows a change in minutes.
constexpr double kMostVisits = 12;
/// A quiet region keeps its record from one day's shift to the next.
constexpr double kHalfLifeS = 24 * 3600;
constexpr double kForgottenVisits = 0.1;
/// Three visits, so that a passer-by or a robot that was carried marks nothing.
constexpr double kFewestVisits = 2.5;
/// Between what sound and changed areas give: see docs/reports.md.
constexpr double kPoorMisfit = 0.3;

double Side(const Model& model) { return kSideInTolerances * model.map().info().tolerance; }

}  // namespace

double Regions::Record::VisitsAt(Time now) const {
  return visits * std::exp2(-std::max(0.0, ToSeconds(now - last)) / kHalfLifeS);
}

void Regions::Add(const std::string& version, Cell cell, double misfit, Time now) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  std::map<Cell, Record>& records = by_version_[version];
  if (!records.contains(cell)) {
    if (count_ == kMostRegions) return;
    ++count_;
  }
  Record& record = records[cell];
  record.visits = std::min(record.VisitsAt(now) + 1, kMostVisits);
  record.misfit += (misfit - record.misfit) / record.visits;
  record.last = now;
}

std::vector<Region> Regions::Of(const Model& model, Time now) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_version_.find(model.version());
  if (found == by_version_.end()) return {};
  const double side = Side(model);
  std::vector<Region> regions;
  for (const auto& [cell, record] : found->second) {
    const double visits = record.VisitsAt(now);
    regions.push_back({cell.first * side, cell.second * side, side, record.misfit, visits,
                       visits >= kFewestVisits && record.misfit > kPoorMisfit});
  }
  return regions;
}

void Regions::Expire(Time now) {
  const std::lock_guard lock(mutex_);
  for (auto& [version, records] : by_version_) {
    count_ -= std::erase_if(records,
                            [&](const auto& entry) { return entry.second.VisitsAt(now) < kForgottenVisits; });
  }
  std::erase_if(by_version_, [](const auto& entry) { return entry.second.empty(); });
}

void RegionVisitor::Note(const Answer& answer, const Model& model, Time now, Regions& regions) {
  const bool has_pose =
      answer.estimate && (answer.state == State::kLocalized || answer.state == State::kCoasting);
  Regions::Cell cell = cell_;
  if (has_pose) {
    const Pose2& pose = answer.estimate->map_from_robot;
    cell = {std::llround(pose.x / Side(model)), std::llround(pose.y / Side(model))};
  }
  if (!has_pose || cell != cell_ || model.version() != version_) {
    if (frames_ > 0) regions.Add(version_, cell_, misfits_ / frames_, now);
    version_ = model.version();
    cell_ = cell;
    misfits_ = frames_ = 0;
  }
  if (has_pose && answer.misfit) {
    misfits_ += *answer.misfit;
    ++frames_;
  }
}

}  // namespace bearings::server
