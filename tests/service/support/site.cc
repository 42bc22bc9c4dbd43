#include "tests/service/support/site.h"

#include <oneapi/tbb/global_control.h>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "core/formats/files.h"
#include "core/map/model.h"
#include "core/map/training.h"

namespace bearings::testing {
namespace {

const Camera kCamera{FieldOfViewLens{Radians(70)}};
constexpr int kDriveFrames = 150;

const sim::Site& Rooms() {
  static const sim::Site rooms = sim::MakeRooms({.columns = 1});
  return rooms;
}

std::shared_ptr<const Model> TrainAndWrite(const Manifest& survey, const std::filesystem::path& out,
                                           std::shared_ptr<const Model> same_frame_as = nullptr) {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see TBB's own synchronisation.
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
#endif
  Sections sections = Train(survey, {.camera = kCamera, .same_frame_as = std::move(same_frame_as)}).value();
  Check(sections.Write(out));
  return Model::Open(std::move(sections)).value();
}

}  // namespace

void Check(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

const Site& Site::Get() {
  static const Site site;
  return site;
}

Site::Site() : drive_(sim::PlanDrive(Rooms(), kDriveFrames, {.step_s = kStepS, .seed = 1})) {
  const sim::Renderer renderer(Rooms(), kCamera, {160, 120});
  Check(sim::WriteRecording(*this / "survey.csv", renderer, sim::PlanRoute(Rooms(), 0.25)));
  Check(sim::WriteRecording(*this / "drive.csv", renderer, drive_));
  Check(sim::WriteRecording(*this / "spots.csv", renderer, sim::PlanEpisodes(Rooms(), 4, 12, {})));
  const Manifest drive = ReadManifest(*this / "drive.csv").value();
  for (const ManifestRow& row : drive.rows) jpegs_.push_back(Contents(row.image));

  Manifest survey = ReadManifest(*this / "survey.csv").value();
  first = TrainAndWrite(survey, *this / "first.model");
  survey.rows.pop_back();
  second = TrainAndWrite(survey, *this / "second.model", first);
  for (ManifestRow& row : survey.rows) row.pose->x += 100;
  moved = TrainAndWrite(survey, *this / "moved.model");
}

std::string Site::Contents(const std::string& name) const { return ReadFile(*this / name, 1 << 30).value(); }

size_t Site::Index(int step) const {
  const int phase = step % (2 * kDriveFrames - 2);
  return phase < kDriveFrames ? phase : 2 * kDriveFrames - 2 - phase;
}

Frame Site::FrameAt(int step) const {
  return {.sequence = static_cast<uint64_t>(step) + 1,
          .time_s = step * kStepS,
          .image = ImageBytes{Jpeg(step)},
          .odometry = Odometry{*Shot(step).odom_from_robot}};
}

GreyImage Site::Render(int step, Size size) const {
  return sim::Renderer(Rooms(), kCamera, size).Render(Shot(step));
}

}  // namespace bearings::testing
