#include "core/belief/localizer.h"

#include <algorithm>

#include "core/belief/cameras.h"
#include "core/belief/estimate.h"
#include "core/belief/filter.h"
#include "core/belief/memory.h"
#include "core/map/model.h"

namespace bearings {
namespace {

constexpr int kMostPosteriorPlaces = 100;
/// The state is `unknown` when "nowhere in this map" has this much of the belief.
constexpr double kNotInMap = 0.75;
constexpr double kTrustedPrior = 0.999;

}  // namespace

class Localizer::Impl {
 public:
  Belief Told() const { return memory.belief.AllowingForTwins(); }

  std::optional<Mode> BestMode() const {
    return (options.decision.marginalize_headings ? FindBestPlace : FindMode)(Told(), model->map());
  }

  /// Runs the filter on a frame that is in order. The picture says what was wrong with it, if anything.
  Picture Filter(const Frame& frame, FilterStep& step) {
    step.FollowOdometry(frame);
    if (!frame.image) return {};
    Picture picture = cameras.Take(frame.camera, *frame.image, options.max_pixels);
    if (picture.fault == FrameFault::kNone && step.IsFrozen(frame.camera, picture.fingerprint)) {
      picture = {FrameFault::kRepeated,
                 "the same image as before, though the robot has moved: is the camera frozen?"};
    }
    if (picture.fault == FrameFault::kNone) {
      step.Observe(frame.camera, picture, cameras.OffsetFromSurvey(frame.camera));
    } else {
      step.Skip();
    }
    return picture;
  }

  /// A claimed pose is spared the selection bias. Once the claim is lost and a rival fits too, they must
  /// compete as equals.
  void MarkProven(const Pose2& best, bool looked) {
    constexpr double kSerious = 0.05;
    std::vector<Hypothesis>& hypotheses = memory.belief.hypotheses;
    const Claim& claim = memory.fixed.claim;
    const bool contested =
        looked && !claim.established() && std::ranges::any_of(hypotheses, [](const Hypothesis& h) {
          return !h.proven && h.fixed && h.weight > kSerious;
        });
    for (Hypothesis& hypothesis : hypotheses) {
      if (contested) hypothesis.proven = 0;
      if (claim.localized() && IsPartOf(hypothesis, best, model->map())) hypothesis.proven = 1;
    }
  }

  void Decide(const std::optional<Mode>& mode, Claim::Look look) {
    Memory::Fixed& fixed = memory.fixed;
    const uint32_t jumps = fixed.claim.jumps();
    fixed.claim.Decide(mode, look, options.decision.required_confidence, model->map().info().tolerance);
    if (mode) MarkProven(mode->where.pose, look != Claim::Look::kNone);
    if (!fixed.claim.localized() || fixed.claim.jumps() != jumps) {
      fixed.mount_monitor.Interrupt();
    } else if (look != Claim::Look::kNone && mode->fixed && fixed.odometer.pose() &&
               model->method().traits().has_geometry) {
      fixed.mount_monitor.Add(mode->where.pose, *fixed.odometer.pose());
    }
  }

  void Advise() {
    Memory::Fixed& fixed = memory.fixed;
    if (fixed.claim.localized()) return fixed.adviser.Withdraw();
    const double offset = cameras.OffsetFromSurvey(fixed.camera);
    fixed.adviser.Advise(Told(), model->map(), model->method(),
                         {fixed.looks, fixed.heading_rad + offset, offset}, options.turn);
  }

  Answer Report(const std::optional<Mode>& mode) const {
    const Memory::Fixed& fixed = memory.fixed;
    const std::optional<Pose2> odom_from_robot = fixed.odometer.pose();
    const Belief belief = Told();
    Answer answer;
    fixed.claim.Report(mode, answer);
    if (answer.state == State::kSearching &&
        (belief.nowhere > kNotInMap || fixed.adviser.looked_all_round())) {
      answer.state = State::kUnknown;
      answer.reason = fixed.adviser.looked_all_round() ? Reason::kLookedAllRound : Reason::kNotInMap;
    }
    if (const std::optional<Gaussian> where = mode ? mode->where : memory.hint) {
      answer.estimate = {
          .map_from_robot = where->pose, .covariance = where->covariance, .view = mode ? mode->view : -1};
      if (odom_from_robot) answer.estimate->map_from_odom = where->pose * odom_from_robot->Inverse();
    }
    if (mode) answer.confidence = mode->confidence;
    if (memory.hint && answer.state == State::kSearching) answer.reason = Reason::kUnconfirmed;
    answer.posterior = Summarize(belief, model->map(), options.posterior_places);
    answer.advice = fixed.adviser.advice();
    if (odom_from_robot && answer.advice.action == Advice::Action::kRotate) {
      answer.advice.target_odom_yaw = WrapAngle(odom_from_robot->yaw + answer.advice.turn_rad);
    }
    answer.warnings = {fixed.odometry_invalid != 0, fixed.mount_monitor.misaligned()};
    return answer;
  }

  std::shared_ptr<const Model> model;
  LocalizerOptions options;
  Cameras cameras;
  Memory memory;
};

Localizer::Localizer(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Localizer::Localizer(Localizer&&) noexcept = default;
Localizer& Localizer::operator=(Localizer&&) noexcept = default;
Localizer::~Localizer() = default;

absl::StatusOr<Localizer> Localizer::Create(std::shared_ptr<const Model> model, LocalizerOptions options) {
  RETURN_IF_ERROR(Validate(options.odometry_noise));
  RETURN_IF_ERROR(Validate(options.turn));
  RETURN_IF_ERROR(Validate(options.decision));
  if (options.posterior_places < 0 || options.posterior_places > kMostPosteriorPlaces) {
    return Invalid("an answer lists 0 to %d places, not %d", kMostPosteriorPlaces, options.posterior_places);
  }
  if (options.decision.marginalize_headings && model->method().traits().has_geometry) {
    return Invalid("the paper's rule needs a method that scores stored views, and this model has geometry");
  }
  ASSIGN_OR_RETURN(Cameras cameras, Cameras::Create(options.cameras, model));
  return Localizer(std::make_unique<Impl>(Impl{std::move(model), std::move(options), std::move(cameras)}));
}

Answer Localizer::Process(const Frame& given) {
  Frame frame = given;
  if (frame.time_s && !(std::abs(*frame.time_s) < 1e15)) frame.time_s.reset();
  Memory::Fixed& fixed = impl_->memory.fixed;
  const FrameOrder::Verdict order = fixed.order.Admit(frame);
  if (order == FrameOrder::Verdict::kStale) {
    Answer answer = Current();
    // The pose is for another moment than this frame's, so it is not claimed for it.
    if (answer.state == State::kLocalized)
      std::tie(answer.state, answer.reason) = std::pair(State::kCoasting, Reason::kOdometry);
    answer.fault = FrameFault::kOutOfOrder;
    answer.fault_detail = "its sequence number or time is not after the last frame's";
    return answer;
  }
  if (order == FrameOrder::Verdict::kRestarted) {
    // What follows may be frames that were counted before, so a belief that is still growing starts again.
    if (!fixed.claim.established()) Reset();
    fixed.claim.RequireConfirmation();
  }

  const bool first = fixed.frames_counted == 0;
  FilterStep step(*impl_->model, impl_->options, impl_->memory);
  Picture picture = impl_->Filter(frame, step);
  const std::optional<Mode> mode = impl_->BestMode();
  const bool lone = first && !frame.time_s && !frame.odometry;
  impl_->Decide(mode, !step.looked() ? Claim::Look::kNone
                      : lone         ? Claim::Look::kLone
                                     : Claim::Look::kStreamed);
  if (frame.image) impl_->Advise();
  Answer answer = impl_->Report(mode);
  answer.fault = picture.fault;
  answer.fault_detail = std::move(picture.fault_detail);
  answer.searched = step.searched();
  answer.misfit = step.misfit();
  return answer;
}

Answer Localizer::Current() const { return impl_->Report(impl_->BestMode()); }

void Localizer::Reset() {
  const Memory::Fixed& old = impl_->memory.fixed;
  impl_->memory = {.fixed = {.order = old.order, .odometer = old.odometer, .claim = old.claim}};
  impl_->memory.fixed.claim.Reset();
}

absl::Status Localizer::SetPose(const Prior& prior) {
  Reset();
  RETURN_IF_ERROR(Validate(prior));
  Memory& memory = impl_->memory;
  memory.fixed.odometer.Forget();  // What the robot drove before it knew its pose is already in that pose.
  const Gaussian where{prior.map_from_robot * Pose2{}, prior.covariance};
  if (prior.trusted) {
    memory.belief.hypotheses = {{.where = where, .weight = kTrustedPrior / (1 - kTrustedPrior), .proven = 1}};
    memory.belief.Normalize();
    memory.Rebase(impl_->model->map());
    memory.fixed.claim.RequireConfirmation();
  } else {
    memory.hint = where;
  }
  return absl::OkStatus();
}

absl::Status Localizer::SetTurnOptions(const TurnOptions& turn) {
  RETURN_IF_ERROR(Validate(turn));
  impl_->options.turn = turn;
  impl_->memory.fixed.adviser.Withdraw();
  if (impl_->memory.fixed.frames_counted > 0) impl_->Advise();
  return absl::OkStatus();
}

void Localizer::RequireConfirmation() {
  impl_->memory.fixed.claim.RequireConfirmation();
  impl_->memory.fixed.order.ForgetSequence();
}

absl::Status Localizer::SwitchModel(std::shared_ptr<const Model> model) {
  if (model->map().info().id != impl_->model->map().info().id) {
    return absl::FailedPreconditionError(
        absl::StrFormat("the session is on map %s, and that model is of map %s",
                        impl_->model->map().info().id, model->map().info().id));
  }
  ASSIGN_OR_RETURN(Localizer moved, Create(std::move(model), impl_->options));
  moved.impl_->memory = std::move(impl_->memory);
  moved.impl_->memory.Rebase(moved.model()->map());
  impl_.swap(moved.impl_);
  return absl::OkStatus();
}

std::string Localizer::Save() const { return impl_->memory.Save(*impl_->model); }

absl::Status Localizer::Restore(std::string saved) {
  ASSIGN_OR_RETURN(impl_->memory, Memory::Restore(std::move(saved), *impl_->model));
  return absl::OkStatus();
}

PosteriorTable Localizer::Table(int headings) const {
  return Tabulate(impl_->Told(), impl_->model->map(), std::max(1, headings));
}

bool Localizer::tracking() const { return impl_->memory.fixed.claim.established(); }

const std::shared_ptr<const Model>& Localizer::model() const { return impl_->model; }

}  // namespace bearings
