#include "bearings/v1/localization.pb.h"
#include "bearings/v1/models.pb.h"
#include "client/cli/commands.h"
#include "client/cli/frames.h"
#include "client/cli/results.h"
#include "core/formats/episodes.h"
#include "core/formats/files.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::cli {
namespace {

constexpr size_t kMaxRecordingBytes = size_t{1} << 30;

/// Sends a manifest's frames one at a time, each after the answer to the last.
class Replay {
 public:
  Replay(client::Link link, const v1::OpenSession& open, const Manifest& frames)
      : link_(std::move(link)), open_(open), frames_(frames) {}

  absl::Status Single() {
    v1::LocateRequest request;
    *request.mutable_model() = open_.model();
    *request.mutable_setup() = open_.setup();
    for (const ManifestRow& row : frames_.rows) {
      ASSIGN_OR_RETURN(*request.mutable_image()->mutable_data(), ReadImageFile(row.path));
      v1::LocateResponse response;
      RETURN_IF_ERROR(link_.Locate(request, &response));
      results.Add(row.image, row.time_s, response.answer(), frames_.rows.size());
      Score(row, response.answer());
    }
    return absl::OkStatus();
  }

  absl::Status Track() {
    client::Stream stream(link_);
    v1::SessionOpened opened;
    RETURN_IF_ERROR(stream.Open(open_, &opened));
    for (const ManifestRow& row : frames_.rows) {
      ASSIGN_OR_RETURN(const v1::Answer answer, Send(stream, row));
      Score(row, answer);
    }
    return stream.End();
  }

  absl::Status Active() {
    ASSIGN_OR_RETURN(std::vector<Episode> episodes, Episode::Split(frames_));
    for (Episode& episode : episodes) RETURN_IF_ERROR(Play(episode));
    return absl::OkStatus();
  }

  Results results;
  std::vector<Outcome> outcomes;  ///< For each frame or episode with a true pose.

 private:
  absl::Status Play(Episode& episode) {
    client::Stream stream(link_);
    v1::SessionOpened opened;
    RETURN_IF_ERROR(stream.Open(open_, &opened));
    for (const ManifestRow* next = &episode.first(); next != nullptr;) {
      ManifestRow row = *next;
      row.time_s.reset();  // The rows are taken out of order, so their times would run backwards.
      ASSIGN_OR_RETURN(const v1::Answer answer, Send(stream, row));
      const bool turn =
          answer.state() != v1::STATE_LOCALIZED && answer.advice().action() == v1::ACTION_ROTATE;
      next = turn ? episode.TakeNearest(answer.advice().target_odom_yaw()) : nullptr;
      if (next == nullptr) Score(row, answer);
    }
    return stream.End();
  }

  absl::StatusOr<v1::Answer> Send(client::Stream& stream, const ManifestRow& row) {
    v1::LocalizeRequest request;
    WriteFrame(row, results.count() + 1, request.mutable_frame());
    ASSIGN_OR_RETURN(*request.mutable_frame()->mutable_image()->mutable_data(), ReadImageFile(row.path));
    v1::LocalizeResponse response;
    RETURN_IF_ERROR(stream.Exchange(request, &response));
    results.Add(row.image, row.time_s, response.answer(), frames_.rows.size());
    return response.answer();
  }

  void Score(const ManifestRow& row, const v1::Answer& answer) {
    if (row.pose) outcomes.push_back(OutcomeOf(answer, *row.pose));
  }

  const client::Link link_;
  const v1::OpenSession& open_;
  const Manifest& frames_;
};

absl::Status CheckOutputs(const ReplayOptions& options, const std::filesystem::path& input) {
  for (const std::filesystem::path& out : {options.out, options.tum}) {
    if (std::error_code error; std::filesystem::equivalent(input, out, error)) {
      return Invalid("the results would overwrite the input, %s", input.string());
    }
  }
  if (!options.tum.empty() && options.tum == options.out) return Invalid("--out and --tum are the same file");
  if (!options.tum.empty() && options.mode == "active") {
    return Invalid("--tum needs frames in the order of their times, which --mode active does not keep");
  }
  return absl::OkStatus();
}

absl::Status ReplayManifest(const ReplayOptions& options, const client::Link& link) {
  ASSIGN_OR_RETURN(const Manifest frames, ReadFrames(options.frames));
  RETURN_IF_ERROR(CheckOutputs(options, frames.path));
  const auto untimed = std::ranges::find(frames.rows, std::optional<double>(), &ManifestRow::time_s);
  if (!options.tum.empty() && untimed != frames.rows.end()) {
    return Invalid("%s:%d: --tum needs a time, t, for every frame", frames.path.string(), untimed->line);
  }
  v1::OpenSession open;
  RETURN_IF_ERROR(WriteOpenSession(options.target, frames.path, &open));
  v1::ModelInfo model;
  RETURN_IF_ERROR(Describe(link, open, &model));
  open.mutable_model()->set_map_id(model.map_id());

  Replay replay(link, open, frames);
  const bool active = options.mode == "active";
  RETURN_IF_ERROR(active ? replay.Active() : options.mode == "single" ? replay.Single() : replay.Track());
  RETURN_IF_ERROR(replay.results.Write(options.out, options.tum));
  absl::PrintF("%d frames, %d localized\n", replay.results.count(), replay.results.localized());
  if (!replay.outcomes.empty()) {
    absl::PrintF("%s%s\n", active ? absl::StrFormat("%d episodes: ", replay.outcomes.size()) : "",
                 Summary(MeasureAccuracy(replay.outcomes, AccuracyOptionsFor(frames, model))));
  }
  return absl::OkStatus();
}

/// But for what depends on the server's load and its other models, rather than on the frames.
bool SameAnswer(v1::Answer a, v1::Answer b) {
  for (v1::Answer* answer : {&a, &b}) {
    answer->clear_dropped();
    answer->clear_model();
    answer->clear_model_notice();
  }
  return a.SerializeAsString() == b.SerializeAsString();
}

absl::Status ReplayRecording(const ReplayOptions& options, const client::Link& link) {
  RETURN_IF_ERROR(CheckOutputs(options, options.frames));
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(options.frames, kMaxRecordingBytes));
  v1::Recording recording;
  if (!recording.ParseFromString(bytes) || recording.format_version() != kRecordingFormatVersion) {
    return Invalid("%s is damaged, or is not a recording of format %d", options.frames.string(),
                   kRecordingFormatVersion);
  }
  if (const Target& target = options.target; !target.model.empty()) {
    v1::ModelChoice* model = recording.mutable_open()->mutable_model();
    model->set_name(target.model);
    model->set_version(target.version);
    model->set_candidate(target.candidate);
  }
  client::Stream stream(link);
  v1::SessionOpened opened;
  RETURN_IF_ERROR(stream.Open(recording.open(), &opened));
  Results results;
  int same = 0;
  for (const v1::Exchange& exchange : recording.exchanges()) {
    v1::LocalizeResponse response;
    RETURN_IF_ERROR(stream.Exchange(exchange.request(), &response));
    if (!response.has_answer()) continue;
    const v1::Answer& answer = response.answer();
    const auto time_s =
        answer.has_capture_time_ns() ? std::optional(answer.capture_time_ns() / 1e9) : std::nullopt;
    results.Add(std::to_string(answer.sequence()), time_s, answer, recording.exchanges_size());
    same += SameAnswer(answer, exchange.response().answer());
  }
  RETURN_IF_ERROR(stream.End());
  RETURN_IF_ERROR(results.Write(options.out, options.tum));
  absl::PrintF("%d frames, %d localized, %d answered exactly as recorded\n", results.count(),
               results.localized(), same);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunReplay(const ReplayOptions& options) {
  ASSIGN_OR_RETURN(const client::Link link, options.target.servers.Connect());
  return options.IsRecording() ? ReplayRecording(options, link) : ReplayManifest(options, link);
}

}  // namespace bearings::cli
