#include "tests/core/ride.h"

#include <limits>

#include "tests/support/scratch_folder.h"

namespace bearings {

std::shared_ptr<const Model> Survey(const sim::Renderer& renderer, std::span<const sim::Shot> shots,
                                    const TrainOptions& options, const sim::RecordingOptions& recording) {
  const ScratchFolder folder;
  const std::filesystem::path manifest = folder.path() / "survey.csv";
  const absl::Status written = sim::WriteRecording(manifest, renderer, shots, recording);
  if (!written.ok()) throw std::runtime_error(written.ToString());
  return Must(Model::Open(Must(Train(Must(ReadManifest(manifest)), options))));
}

const SurveyedSite& Rooms() {
  static const SurveyedSite kRooms = [] {
    sim::Site site = sim::MakeRooms({.seed = 11});
    auto model =
        Survey({site, kFrontCamera, kImageSize}, sim::PlanGrid(site, 0.8, 12), {.camera = kFrontCamera});
    return SurveyedSite{std::move(site), std::move(model)};
  }();
  return kRooms;
}

double ErrorOf(const Answer& answer, const Pose2& truth) {
  return answer.estimate ? Distance(answer.estimate->map_from_robot, truth)
                         : std::numeric_limits<double>::infinity();
}

bool IsWrongClaim(const Answer& answer, const Pose2& truth) {
  return answer.state == State::kLocalized &&
         !(ErrorOf(answer, truth) <= 1 && HeadingGap(answer.estimate->map_from_robot, truth) <= Radians(20));
}

Ride::Ride(const SurveyedSite& surveyed, const Pose2& start, const sim::RobotOptions& robot,
           const LocalizerOptions& options)
    : robot(surveyed.site.tour, start, robot),
      renderer(surveyed.site, kFrontCamera, kImageSize, {.seed = 99}),
      localizer(Must(Localizer::Create(surveyed.model, options))) {}

Frame Ride::FrameOf(const GreyImage& image) {
  const sim::Shot shot = robot.Now();
  return {.sequence = ++sequence,
          .time_s = shot.time_s,
          .image = AsBytes(image),
          .odometry = Odometry{*shot.odom_from_robot}};
}

Answer Ride::Send(const Frame& frame) {
  Answer answer = localizer.Process(frame);
  wrong_claims += IsWrongClaim(answer, truth());
  return answer;
}

Answer Ride::Look() { return Send(FrameOf(renderer.Render(robot.Now()))); }

std::vector<Answer> Ride::Drive(int steps) {
  std::vector<Answer> answers;
  for (int i = 0; i < steps; ++i) {
    robot.FollowTour();
    answers.push_back(Look());
  }
  return answers;
}

Answer Ride::Settle() {
  constexpr int kMostLooks = 100;
  Answer answer = Look();
  for (int i = 0; i < kMostLooks && answer.advice.action == Advice::Action::kRotate; ++i) {
    robot.Turn(answer.advice.turn_rad);
    answer = Look();
  }
  return answer;
}

}  // namespace bearings
