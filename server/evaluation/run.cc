#include "server/evaluation/run.h"

#include <ctime>

#include "core/formats/episodes.h"
#include "core/formats/files.h"
#include "core/map/model.h"

namespace bearings::server {
namespace {

double ThreadCpuSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

class Runner {
 public:
  Runner(std::shared_ptr<const Model> model, const Manifest& frames, RunOptions options, Tally& tally)
      : model_(std::move(model)), frames_(frames), options_(std::move(options)), tally_(tally) {}

  absl::Status PlayRows() {
    for (const ManifestRow& row : frames_.rows) {
      if (!localizer_ || options_.mode == RunMode::kSingle) RETURN_IF_ERROR(StartSession());
      RETURN_IF_ERROR(Send(row));
      Score(row);
    }
    return absl::OkStatus();
  }

  absl::Status PlayEpisodes() {
    ASSIGN_OR_RETURN(std::vector<Episode> episodes, Episode::Split(frames_));
    for (Episode& episode : episodes) {
      RETURN_IF_ERROR(StartSession());
      const ManifestRow* last = nullptr;
      for (const ManifestRow* row = &episode.first(); row;) {
        RETURN_IF_ERROR(Send(*(last = row)));
        if (answer_.state == State::kLocalized || answer_.advice.action != Advice::Action::kRotate) break;
        row = episode.TakeNearest(row->odometry->yaw + answer_.advice.turn_rad);
      }
      Score(*last);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status StartSession() {
    if (std::vector<Camera>& cameras = options_.localizer.cameras;
        cameras.empty() || cameras[0] == Camera{}) {
      ASSIGN_OR_RETURN(const Camera surveyed, model_->CameraAsInSurvey());
      cameras = {surveyed};
    }
    ASSIGN_OR_RETURN(localizer_, Localizer::Create(model_, options_.localizer));
    answer_ = {};
    return absl::OkStatus();
  }

  absl::Status Send(const ManifestRow& row) {
    const std::string where = absl::StrFormat("%s:%d", frames_.path.string(), row.line);
    if (!row.pose) return Invalid("%s: there is no true pose (x and y) to compare with", where);
    const absl::StatusOr<std::string> bytes = ReadFile(row.path, kMaxImageBytes);
    RETURN_IF_ERROR(WithContext(bytes.status(), where));
    Frame frame{.sequence = static_cast<uint64_t>(++tally_.frames), .image = ImageBytes{*bytes}};
    // An episode's rows are not played in the order of their times.
    if (options_.mode == RunMode::kTrack) frame.time_s = row.time_s;
    if (options_.mode != RunMode::kSingle && row.odometry) frame.odometry = {*row.odometry};

    const bool was_localized = answer_.state == State::kLocalized;
    const double start_s = ThreadCpuSeconds();
    answer_ = localizer_->Process(frame);
    tally_.cpu_s += ThreadCpuSeconds() - start_s;
    if (answer_.fault == FrameFault::kUndecodable || answer_.fault == FrameFault::kWrongShape) {
      return Invalid("%s: %s", where, answer_.fault_detail);
    }
    tally_.faulty_frames += answer_.fault != FrameFault::kNone;
    tally_.searching_frames += !was_localized;
    tally_.fixes += !was_localized && answer_.state == State::kLocalized;
    options_.on_answer(row, answer_);
    return absl::OkStatus();
  }

  void Score(const ManifestRow& row) {
    tally_.outcomes.push_back(Outcome::Of(answer_, *row.pose));
    if (options_.keep_sources) {
      tally_.sources.push_back({row, answer_.reason, model_, answer_.estimate ? answer_.estimate->view : -1});
    }
  }

  std::shared_ptr<const Model> model_;
  const Manifest& frames_;
  RunOptions options_;
  Tally& tally_;
  std::optional<Localizer> localizer_;
  Answer answer_;
};

}  // namespace

void Tally::Add(const Tally& other) {
  outcomes.insert(outcomes.end(), other.outcomes.begin(), other.outcomes.end());
  sources.insert(sources.end(), other.sources.begin(), other.sources.end());
  frames += other.frames;
  faulty_frames += other.faulty_frames;
  searching_frames += other.searching_frames;
  fixes += other.fixes;
  cpu_s += other.cpu_s;
}

absl::StatusOr<Tally> RunFrames(const std::shared_ptr<const Model>& model, const Manifest& frames,
                                const RunOptions& options) {
  Tally tally;
  Runner runner(model, frames, options, tally);
  RETURN_IF_ERROR(options.mode == RunMode::kActive ? runner.PlayEpisodes() : runner.PlayRows());
  return tally;
}

}  // namespace bearings::server
