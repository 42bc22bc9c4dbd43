#include "server/sessions/robot_setup.h"

#include "core/map/model.h"

namespace bearings::server {

absl::StatusOr<LocalizerOptions> ResolveSetup(const RobotSetup& setup, const Model& model,
                                              const Limits& limits) {
  LocalizerOptions options = setup.options;
  options.max_pixels = limits.frame_pixels;

  const double required =
      setup.required_confidence.value_or(std::max(kDefaultRequiredConfidence, limits.confidence_floor));
  if (required < limits.confidence_floor) {
    return Invalid(
        "required_confidence is %g, below this server's floor of %g, which its operator can lower with "
        "--confidence-floor",
        required, limits.confidence_floor);
  }
  options.decision.required_confidence = required;

  if (options.cameras.empty()) options.cameras.emplace_back();
  for (size_t i = 0; i < options.cameras.size(); ++i) {
    Camera& camera = options.cameras[i];
    const bool as_in_survey = i < setup.as_in_survey.size() && setup.as_in_survey[i];
    if (!std::holds_alternative<UnknownLens>(camera.lens)) continue;
    if (!as_in_survey && model.method().traits().has_geometry) {
      return Invalid(
          "this model measures the pose from the image, so it must know the robot's camera: give its lens, "
          "or as_in_survey if it is the one that took the survey");
    }
    ASSIGN_OR_RETURN(const Camera surveyed, model.CameraAsInSurvey());
    camera.lens = surveyed.lens;
    if (!camera.mount) camera.mount = surveyed.mount;
  }
  return options;
}

Answer ProcessWithinLimits(Localizer& localizer, Frame frame, const Limits& limits) {
  const size_t bytes = frame.image ? frame.image->bytes.size() : 0;
  if (bytes <= limits.frame_bytes) return localizer.Process(frame);
  frame.image.reset();
  Answer answer = localizer.Process(frame);
  if (answer.fault == FrameFault::kOutOfOrder) return answer;  // Its pose is for another moment.
  answer.fault = FrameFault::kUndecodable;
  answer.fault_detail =
      absl::StrFormat("the image has %d bytes, over this server's limit of %d", bytes, limits.frame_bytes);
  return answer;
}

}  // namespace bearings::server
