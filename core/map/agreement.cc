#include "core/map/agreement.h"

#include "core/belief/localizer.h"
#include "core/map/median.h"
#include "core/map/model.h"
#include "core/map/survey.h"

namespace bearings {

absl::Status CheckAgreement(const Survey& survey, const std::shared_ptr<const Model>& model) {
  constexpr size_t kSamples = 300, kFewestFound = 5;
  // Without geometry an answer is only a nearby view, so single answers may be a tolerance off. A shift
  // of the whole survey shows in the median of the signed errors all the same.
  constexpr double kMaxShift = 0.25, kMaxTurnRad = Radians(2.5), kAgreeingShare = 0.8;

  ASSIGN_OR_RETURN(Localizer localizer,
                   Localizer::Create(model, {.cameras = {survey.contents.info.surveys.front().camera}}));
  const MapInfo& info = model->map().info();
  const size_t count = survey.images.size(), samples = std::min(kSamples, count);
  std::vector<double> dx, dy, turns, distances;
  for (size_t sample = 0; sample < samples; ++sample) {
    const size_t i = sample * count / samples;
    const GreyImage& image = survey.images[i];
    const std::string_view bytes(reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size());
    localizer.Reset();
    const Answer answer = localizer.Process({.image = ImageBytes{bytes, "mono8", image.size}});
    if (answer.fault == FrameFault::kWrongShape) return Invalid("%s", answer.fault_detail);
    if (answer.state != State::kLocalized) continue;
    const Pose2 &found = answer.estimate->map_from_robot, &stated = survey.contents.views[i].pose;
    dx.push_back(found.x - stated.x);
    dy.push_back(found.y - stated.y);
    turns.push_back(info.headings_known ? WrapAngle(found.yaw - stated.yaw) : 0);
    distances.push_back(Distance(found, stated));
  }
  if (distances.size() < std::min(kFewestFound, samples)) {
    return Invalid(
        "only %d of %d images tried were found in map %s: too few to show that the survey is in "
        "its frame. Survey some of the area that it covers.",
        distances.size(), samples, info.id);
  }
  const double shift = std::hypot(Median(dx), Median(dy)), turn = std::abs(Median(turns));
  const double most_within = Quantile(distances, kAgreeingShare);
  if (shift > kMaxShift * info.tolerance || turn > kMaxTurnRad || most_within > info.tolerance) {
    return Invalid(
        "the survey is not in the frame of map %s: where they overlap it is shifted by %.2f and "
        "turned by %.1f°, and a fifth of its images are over %.2f from where the map puts them. If the poses "
        "are right, check the camera and its mount.",
        info.id, shift, Degrees(turn), most_within);
  }
  return absl::OkStatus();
}

}  // namespace bearings
