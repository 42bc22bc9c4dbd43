#include "client/cli/load/course.h"

#include <algorithm>

#include "bearings/v1/robot.pb.h"
#include "client/cli/frames.h"
#include "core/formats/status.h"

namespace bearings::cli {
namespace {

constexpr size_t kMaxCourseBytes = size_t{4} << 30;

Pose2 Power(Pose2 pose, uint64_t times) {
  Pose2 result;
  for (; times > 0; times /= 2, pose = pose * pose) {
    if (times % 2 == 1) result = result * pose;
  }
  return result;
}

}  // namespace

absl::StatusOr<Course> Course::Load(const Manifest& manifest, double hz) {
  Course course;
  course.manifest_ = &manifest;
  course.hz_ = hz;
  size_t bytes = 0;
  const std::vector<ManifestRow>& rows = manifest.rows;
  for (const ManifestRow& row : rows) {
    ASSIGN_OR_RETURN(course.images_.emplace_back(), ReadImageFile(row.path));
    bytes += course.images_.back().size();
    if (bytes > kMaxCourseBytes) {
      return Invalid("%s has over 4 GiB of images, which is more than `load` keeps", manifest.path.string());
    }
  }
  const auto stalls = [](const ManifestRow& a, const ManifestRow& b) {
    return !a.time_s || b.time_s <= a.time_s;
  };
  if (rows.size() > 1 && std::ranges::adjacent_find(rows, stalls) == rows.end()) {
    course.lap_s_ = (*rows.back().time_s - *rows.front().time_s) * rows.size() / (rows.size() - 1);
  }
  course.lap_shift_ =
      rows.back().odometry.value_or(Pose2{}) * rows.front().odometry.value_or(Pose2{}).Inverse();
  return course;
}

void Course::WriteFrame(uint64_t step, v1::Frame* frame) const {
  const ManifestRow& row = Row(step);
  const uint64_t lap = step / size();
  ManifestRow moved{.time_s = lap_s_ > 0 ? *row.time_s + lap * lap_s_ : step / hz_};
  if (row.odometry) moved.odometry = Power(lap_shift_, lap) * *row.odometry;
  frame->clear_odometry();
  cli::WriteFrame(moved, step + 1, frame);
  frame->mutable_image()->mutable_data()->assign(images_[step % size()]);
}

}  // namespace bearings::cli
