#include "core/logs/trajectory.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>

#include "core/formats/status.h"
#include "core/formats/timed_lines.h"

namespace bearings {
namespace {

constexpr double kMaxPosition = 1e8;  // As in a manifest.
/// Lists of images round their times, to microseconds or milliseconds.
constexpr double kSameTimeS = 1e-3;
/// An acceleration a takes a robot a·(t - t₀)(t₁ - t) / 2 off the line between two poses. This bound on the
/// product allows 1 cm at 1 m/s²: all of a step of 0.28 s, or 20 ms at each end of a step of a second.
constexpr double kMaxTimeProduct = 0.02;
/// A step beyond these, with room for noise, is a jump, as when SLAM closes a loop.
constexpr double kTopSpeed = 5, kTopTurnRateRad = 6, kStepNoise = 0.2;

/// How a file's lines are to be read.
struct Layout {
  bool w_first = false;
  bool nanoseconds = false;  ///< Otherwise the size of a time tells its unit.
};

absl::StatusOr<Layout> LayoutOf(const TimedLine& first) {
  std::string header = absl::AsciiStrToLower(first.header);
  std::erase_if(header, [](char c) { return !absl::ascii_isalnum(c); });
  const size_t euroc_w = header.find("qrsw");
  const size_t w = std::min(header.find("qw"), euroc_w), x = std::min(header.find("qx"), header.find("qrsx"));
  if (w != std::string::npos && x != std::string::npos) {
    return Layout{w < x, euroc_w != std::string::npos && first.time == std::floor(first.time)};
  }
  if (!first.has_commas && first.cells.size() == 7) return Layout{};
  if (first.has_commas && first.time >= 1e17) return Layout{.w_first = true};
  return Invalid(
      "this is neither a TUM trajectory (t x y z qx qy qz qw, with spaces) nor a EuRoC one. If it has those "
      "columns, name them in a header.");
}

}  // namespace

absl::StatusOr<Trajectory> Trajectory::Read(const std::filesystem::path& path) {
  Trajectory trajectory;
  std::vector<Sample>& samples = trajectory.samples_;
  std::optional<Layout> layout;
  RETURN_IF_ERROR(ForEachTimedLine(path, [&](const TimedLine& line) {
    if (!layout) {
      ASSIGN_OR_RETURN(layout, LayoutOf(line));
    }
    std::array<double, 7> n{};
    for (size_t i = 0; i < n.size(); ++i) {
      if (i == line.cells.size() || !absl::SimpleAtod(line.cells[i], &n[i])) {
        return Invalid("a pose needs seven numbers after its time");
      }
    }
    const Sample sample{layout->nanoseconds ? line.time / 1e9 : GuessSeconds(line.time),
                        {n[0], n[1], n[2]},
                        layout->w_first ? Eigen::Quaterniond(n[3], n[4], n[5], n[6])
                                        : Eigen::Quaterniond(n[6], n[3], n[4], n[5])};
    const double length = sample.rotation.norm();
    // A tracker that is lost writes zeros or NaN, or the last time again.
    if (length == 0 || std::isnan(length) || sample.position.hasNaN()) return absl::OkStatus();
    if (std::abs(length - 1) > 0.05) return Invalid("the quaternion's length is %g, not 1", length);
    if (sample.position.norm() > kMaxPosition)
      return Invalid("the position is beyond the limit of %g", kMaxPosition);
    if (!samples.empty() && sample.time_s <= samples.back().time_s) {
      const double back_s = samples.back().time_s - sample.time_s;
      return back_s < kSameTimeS ? absl::OkStatus()
                                 : Invalid("the time goes back by %g s. Give one run, in order.", back_s);
    }
    samples.emplace_back(sample).rotation.normalize();
    return absl::OkStatus();
  }));
  if (samples.empty()) return Invalid("%s has no poses", path.string());
  return trajectory;
}

std::optional<Eigen::Isometry3d> Trajectory::At(double time_s) const {
  const auto after = std::ranges::lower_bound(samples_, time_s - kSameTimeS, {}, &Sample::time_s);
  if (after == samples_.end()) return std::nullopt;
  if (after->time_s <= time_s + kSameTimeS) return Eigen::Translation3d(after->position) * after->rotation;
  if (after == samples_.begin()) return std::nullopt;
  const Sample &a = *std::prev(after), &b = *after;
  const double step_s = b.time_s - a.time_s, share = (time_s - a.time_s) / step_s;
  if ((time_s - a.time_s) * (b.time_s - time_s) > kMaxTimeProduct ||
      (b.position - a.position).norm() > kTopSpeed * step_s + kStepNoise ||
      a.rotation.angularDistance(b.rotation) > kTopTurnRateRad * step_s + kStepNoise) {
    return std::nullopt;
  }
  return Eigen::Translation3d(a.position + share * (b.position - a.position)) *
         a.rotation.slerp(share, b.rotation);
}

}  // namespace bearings
