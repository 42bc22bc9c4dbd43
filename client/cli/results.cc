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

void Results::Add(const std::string& image, const v1::Answer& answer, int total) {
  const Answer plain = FromProto(answer);
  const Pose2 pose = plain.estimate.value_or(Estimate{}).map_from_robot;
  const bool turning = plain.advice.action == Advice::Action::kRotate;
  absl::StrAppendFormat(&text_, "%s,%s,%s,%.6f,%s,%s,%s,%s\n", CsvCell(image),
                        plain.estimate ? absl::StrFormat("%.5f,%.5f,%.5f", pose.x, pose.y, pose.yaw) : ",,",
                        Name(plain.state), plain.confidence, Name(plain.reason),
                        answer.has_fault() ? Name(plain.fault) : "",
                        turning ? absl::StrFormat("%.4f", plain.advice.turn_rad) : "",
                        plain.posterior.places.empty() ? "" : CsvCell(answer.posterior().places(0).name()));
  ++count_;
  localized_ += plain.state == State::kLocalized;
  if (IsUnreadable(answer) && ++unreadable_ <= kFaultsToPrint)
    progress_.Print(image + ": " + plain.fault_detail);
  progress_.ShowBar("replaying", count_, total);
}

absl::Status Results::Write(const std::filesystem::path& path) {
  progress_.Clear();
  if (unreadable_ > kFaultsToPrint)
    progress_.Print(absl::StrFormat("%d frames were unreadable", unreadable_));
  if (!path.empty()) RETURN_IF_ERROR(WriteFileAtomically(path, text_));
  return count_ > 0 && unreadable_ == count_ ? Invalid("the server could not read any of the frames")
                                             : absl::OkStatus();
}

}  // namespace bearings::cli
