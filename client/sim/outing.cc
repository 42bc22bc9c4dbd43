#include "client/sim/outing.h"

#include <algorithm>
#include <thread>

#include "client/robot.h"
#include "core/formats/accuracy.h"
#include "core/formats/status.h"

namespace bearings::sim {
namespace {

constexpr std::chrono::seconds kPatience(10);

absl::StatusOr<Answer> Ask(client::Robot& session, const GreyImage& image, const Shot& shot) {
  const uint64_t sequence = session.Send(
      {.time_s = shot.time_s, .image = AsBytes(image), .odometry = Odometry{*shot.odom_from_robot}});
  ASSIGN_OR_RETURN(const client::Reply reply, session.WaitFor(sequence, kPatience));
  return reply.answer;
}

std::string Act(const Answer& answer, Robot& robot) {
  if (answer.advice.action == Advice::Action::kRotate) {
    robot.Turn(answer.advice.turn_rad);
    return absl::StrFormat("turns %+.0f° to gain %.1f bits", Degrees(answer.advice.turn_rad),
                           answer.advice.expected_gain_bits);
  }
  robot.FollowTour();
  return answer.advice.action == Advice::Action::kMove ? "moves on, as no turn would help" : "drives";
}

std::string DescribePose(const std::optional<Estimate>& estimate, const Pose2& truth) {
  if (!estimate) return absl::StrFormat("%-38s", "  no guess");
  const Pose2& pose = estimate->map_from_robot;
  return absl::StrFormat("%6.2f %6.2f %+5.0f°  %6.3f m %5.1f°", pose.x, pose.y, Degrees(pose.yaw),
                         Distance(pose, truth), Degrees(HeadingGap(pose, truth)));
}

}  // namespace

absl::Status RunOuting(const Setup& setup, const Outing& outing) {
  ASSIGN_OR_RETURN(const Site site, MakeSite(setup));
  ASSIGN_OR_RETURN(const Renderer renderer, MakeRenderer(setup, site, {}));
  Random random{setup.conditions.seed, 1};
  const Pose2 start = outing.start ? *outing.start : site.tour.RandomPose(random);
  if (!start.IsFinite() || !site.IsFree(start.x, start.y, 0.1)) {
    return Invalid("the start (%g, %g) is not on the site's free floor", start.x, start.y);
  }
  Robot robot(site.tour, start, SeededRobot(setup));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Robot> session,
                   client::Robot::Create({.servers = {outing.server},
                                          .credentials = outing.credentials,
                                          .model = outing.model,
                                          .robot_id = outing.robot_id,
                                          .cameras = {renderer.camera()}}));

  std::vector<Outcome> outcomes;
  for (int frame = 1; frame <= outing.frames; ++frame) {
    const Shot shot = robot.Now();
    ASSIGN_OR_RETURN(const Answer answer, Ask(*session, renderer.Render(shot), shot));
    outcomes.push_back(Outcome::Of(answer, shot.map_from_robot));
    if (frame == 1)
      absl::PrintF("   time  state      confidence       x      y    yaw      true error  the robot\n");
    absl::PrintF("%5.1f s  %-9s  %9.1f%%  %s  %s\n", shot.time_s, Name(answer.state), 100 * answer.confidence,
                 DescribePose(answer.estimate, shot.map_from_robot), Act(answer, robot));
    if (outing.carry_every > 0 && frame % outing.carry_every == 0 && frame < outing.frames) {
      robot.CarryTo(site.tour.RandomPose(random));
      absl::PrintF("         The robot is carried elsewhere, which its wheels do not notice.\n");
    }
    std::fflush(stdout);
    std::this_thread::sleep_for(std::chrono::duration<double>(outing.pause_s));
  }
  absl::PrintF("%s frames\n", Summary(MeasureAccuracy(outcomes, {})));
  return std::ranges::any_of(outcomes, &Outcome::localized)
             ? absl::OkStatus()
             : absl::NotFoundError("the robot was never localized");
}

}  // namespace bearings::sim
