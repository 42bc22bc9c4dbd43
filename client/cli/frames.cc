#include "client/cli/frames.h"

#include "bearings/v1/answer.pb.h"
#include "bearings/v1/models.pb.h"
#include "bearings/v1/robot.pb.h"
#include "core/formats/files.h"
#include "core/formats/image_list.h"
#include "core/formats/status.h"
#include "core/image/decode.h"
#include "proto/convert.h"

namespace bearings::cli {

absl::StatusOr<Manifest> ReadFrames(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(Manifest manifest, ReadImageList(path));
  for (const ManifestRow& row : manifest.rows) {
    if (std::error_code error; std::filesystem::is_regular_file(row.path, error)) continue;
    return WithContext(ReadImageFile(row.path).status(),
                       absl::StrFormat("%s:%d", manifest.path.string(), row.line));
  }
  return manifest;
}

absl::StatusOr<std::string> ReadImageFile(const std::filesystem::path& path) {
  return ReadFile(path, kMaxImageBytes);
}

void WriteFrame(const ManifestRow& row, uint64_t sequence, v1::Frame* frame) {
  frame->set_sequence(sequence);
  if (row.time_s) frame->set_capture_time_ns(ToNanoseconds(*row.time_s));
  if (row.odometry) ToProto(*row.odometry, frame->mutable_odometry()->mutable_odom_from_robot());
}

Outcome OutcomeOf(const v1::Answer& answer, const Pose2& truth) {
  Outcome outcome{
      .truth = truth, .localized = answer.state() == v1::STATE_LOCALIZED, .confidence = answer.confidence()};
  if (answer.has_estimate()) outcome.estimate = FromProto(answer.estimate().map_from_robot());
  return outcome;
}

AccuracyOptions AccuracyOptionsFor(const Manifest& frames, const v1::ModelInfo& model) {
  return {model.tolerance(), frames.has_headings && model.headings_known() && model.metric()};
}

}  // namespace bearings::cli
