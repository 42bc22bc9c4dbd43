#include "client/cli/results.h"

#include "bearings/v1/answer.pb.h"
#include "core/formats/csv.h"
#include "core/formats/files.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::cli {
namespace {

constexpr int kFaultsToPrint = 10;

}  // namespace

bool IsUnreadable(const v1::Answer& answer) {
  const v1::FaultKind kind = answer.fault().kind();
  return kind == v1::FAULT_KIND_UNDECODABLE || kind == v1::FAULT_KIND_WRONG_SHAPE;
}

void Results::Add(const std::string& image, std::optional<double> time_s, const v1::Answer& answer,
                  int total) {
  const Answer plain = FromProto(answer);
  const Pose2 pose = plain.estimate.value_or(Estimate{}).map_from_robot;
  const bool turning = plain.advice.action == Advice::Action::kRotate;
  absl::StrAppendFormat(&text_, "%s,%s,%s,%.6f,%s,%s,%s,%s\n", CsvCell(image),
                        plain.estimate ? absl::StrFormat("%.5f,%.5f,%.5f", pose.x, pose.y, pose.yaw) : ",,",
                        Name(plain.state), plain.confidence, Name(plain.reason),
                        answer.has_fault() ? Name(plain.fault) : "",
                        turning ? absl::StrFormat("%.4f", plain.advice.turn_rad) : "",
                        plain.posterior.places.empty() ? "" : CsvCell(answer.posterior().places(0).name()));
  if (time_s && plain.state == State::kLocalized && plain.fault != FrameFault::kOutOfOrder) {
    absl::StrAppendFormat(&trajectory_, "%.6f %.5f %.5f 0 0 0 %.7f %.7f\n", *time_s, pose.x, pose.y,
                          std::sin(pose.yaw / 2), std::cos(pose.yaw / 2));
  }
  ++count_;
  localized_ += plain.state == State::kLocalized;
  if (IsUnreadable(answer) && ++unreadable_ <= kFaultsToPrint)
    progress_.Print(image + ": " + plain.fault_detail);
  progress_.ShowBar("replaying", count_, total);
}

absl::Status Results::Write(const std::filesystem::path& csv, const std::filesystem::path& tum) {
  progress_.Clear();
  if (unreadable_ > kFaultsToPrint)
    progress_.Print(absl::StrFormat("%d frames were unreadable", unreadable_));
  if (!csv.empty()) RETURN_IF_ERROR(WriteFileAtomically(csv, text_));
  if (!tum.empty()) RETURN_IF_ERROR(WriteFileAtomically(tum, trajectory_));
  return count_ > 0 && unreadable_ == count_ ? Invalid("the server could not read any of the frames")
                                             : absl::OkStatus();
}

}  // namespace bearings::cli
