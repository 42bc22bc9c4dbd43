#include "bearings/v1/localization.pb.h"
#include "client/cli/commands.h"
#include "client/cli/frames.h"
#include "client/cli/output.h"
#include "client/cli/results.h"
#include "core/formats/status.h"
#include "proto/convert.h"

namespace bearings::cli {
namespace {

void PrintAnswer(const v1::Answer& answer) {
  const Answer plain = FromProto(answer);
  absl::PrintF("%s (%s), confidence %.1f%%\n", Name(plain.state), Name(plain.reason), 100 * plain.confidence);
  if (plain.estimate) {
    const auto& [x, y, yaw] = plain.estimate->map_from_robot;
    const Covariance& covariance = plain.estimate->covariance;
    absl::PrintF("%s: x %.3f ± %.3f, y %.3f ± %.3f, yaw %.1f° ± %.1f°\n",
                 plain.state == State::kLocalized ? "pose" : "best guess", x, std::sqrt(covariance[0]), y,
                 std::sqrt(covariance[4]), Degrees(yaw), Degrees(std::sqrt(covariance[8])));
  }
  if (answer.has_fault()) absl::PrintF("fault: %s\n", terminal::Printable(plain.fault_detail));
  if (answer.has_advice()) absl::PrintF("advice: %s\n", AdviceText(answer));
}

void PrintPosterior(const v1::Posterior& posterior) {
  std::vector<std::vector<std::string>> rows = {{"PLACE", "X", "Y", "YAW", "", "PROBABILITY"}};
  const auto add = [&](std::vector<std::string> row, double probability) {
    row.resize(4);
    row.push_back(absl::StrFormat("%5.1f%%", 100 * probability));
    row.push_back(terminal::Bar(probability, 40));
    rows.push_back(std::move(row));
  };
  for (const v1::PlaceProbability& place : posterior.places()) {
    add({place.name(), absl::StrFormat("%.2f", place.x()), absl::StrFormat("%.2f", place.y()),
         absl::StrFormat("%.0f°", Degrees(place.yaw()))},
        place.probability());
  }
  add({"other places"}, posterior.other_places());
  add({"not in this map"}, posterior.nowhere());
  absl::PrintF("\n");
  PrintTable(rows);
}

}  // namespace

absl::Status RunLocate(const LocateOptions& options) {
  v1::OpenSession open;
  RETURN_IF_ERROR(WriteOpenSession(options.target, options.image, &open));
  v1::LocateRequest request;
  *request.mutable_model() = open.model();
  *request.mutable_setup() = open.setup();
  request.mutable_setup()->set_posterior_places(options.places);
  ASSIGN_OR_RETURN(*request.mutable_image()->mutable_data(), ReadImageFile(options.image));

  ASSIGN_OR_RETURN(const client::Link link, options.target.servers.Connect());
  v1::LocateResponse response;
  RETURN_IF_ERROR(link.Locate(request, &response));
  const v1::Answer& answer = response.answer();
  if (IsUnreadable(answer)) return Invalid("%s: %s", options.image.string(), answer.fault().detail());
  if (options.json) {
    PrintJson(answer);
  } else {
    PrintAnswer(answer);
    PrintPosterior(answer.posterior());
  }
  return absl::OkStatus();
}

}  // namespace bearings::cli
