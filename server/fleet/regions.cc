#include "server/fleet/regions.h"

#include <algorithm>
#include <cmath>

#include "core/map/median.h"
#include "core/map/model.h"

namespace bearings::server {
namespace {

constexpr double kSideInTolerances = 4;
/// A region is judged by the median of its last visits, and a visit by that of its last frames, so that a
/// passer-by or one robot's dirty lens marks nothing.
constexpr size_t kVisitsKept = 7, kFewestVisits = 3, kFramesKept = 64;
constexpr auto kForgottenAfter = std::chrono::days(7);
/// What is usual depends on the site and the cameras, so a region is poor if it is this much worse than the
/// site's better regions, or else beyond doubt. docs/reports.md has the measurements.
constexpr double kAboveUsual = 0.08, kBeyondDoubt = 0.25;

double Side(const Model& model) { return kSideInTolerances * model.map().info().tolerance; }

void Append(float value, size_t most, std::vector<float>& values) {
  if (values.size() == most) values.erase(values.begin());
  values.push_back(value);
}

/// Of an even number, the lower of the middle two.
float LowMedian(const std::vector<float>& values) { return Quantile(values, 0.499); }

}  // namespace

void Regions::Add(const std::string& version, Cell cell, double misfit, Time now) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  std::map<Cell, Record>& records = by_version_[version];
  if (!records.contains(cell)) {
    if (count_ == kMostRegions) return;
    ++count_;
  }
  Record& record = records[cell];
  Append(misfit, kVisitsKept, record.misfits);
  record.last = now;
}

std::vector<RegionFit> Regions::Of(const Model& model) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_version_.find(model.version());
  if (found == by_version_.end()) return {};
  const double side = Side(model);
  std::vector<RegionFit> regions;
  std::vector<double> misfits;
  for (const auto& [cell, record] : found->second) {
    if (record.misfits.size() < kFewestVisits) continue;
    misfits.push_back(LowMedian(record.misfits));
    regions.push_back({cell.first * side, cell.second * side, side, misfits.back(),
                       static_cast<int>(record.misfits.size())});
  }
  const double limit = std::min(Quantile(std::move(misfits), 0.25) + kAboveUsual, kBeyondDoubt);
  for (RegionFit& region : regions) region.poor = region.misfit > limit;
  return regions;
}

void Regions::Expire(Time now) {
  const std::lock_guard lock(mutex_);
  for (auto& [version, records] : by_version_) {
    count_ -=
        std::erase_if(records, [&](const auto& entry) { return now - entry.second.last > kForgottenAfter; });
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
    if (!misfits_.empty()) regions.Add(version_, cell_, LowMedian(misfits_), now);
    misfits_.clear();
    version_ = model.version();
    cell_ = cell;
  }
  if (has_pose && answer.misfit) Append(*answer.misfit, kFramesKept, misfits_);
}

}  // namespace bearings::server
