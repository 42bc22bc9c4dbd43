#include "server/rpc/conversation.h"

#include "bearings/v1/localization.pb.h"
#include "core/map/model.h"
#include "proto/convert.h"
#include "server/rpc/messages.h"
#include "server/sessions/recording_folder.h"
#include "server/telemetry/metrics.h"
#include "server/text.h"

namespace bearings::server {
namespace {

/// A robot that flickers between found and lost must not flush every other robot's recordings.
constexpr auto kBetweenAutomaticRecordings = std::chrono::seconds(10);

void Measure(Metrics& metrics, const Answer& answer, Time start) {
  metrics.CountFrame(answer);
  metrics.Observe(answer.searched ? Stage::kSearch : Stage::kTrack, ToSeconds(Clock::now() - start));
}

}  // namespace

Conversation::Conversation(Backend& backend, std::shared_ptr<Session> session)
    : backend_(backend), session_(std::move(session)) {}

Conversation::~Conversation() { session_->Disconnect(Clock::now()); }

absl::StatusOr<std::unique_ptr<Conversation>> Conversation::Open(Backend& backend,
                                                                 const std::string& identity,
                                                                 const v1::OpenSession& open,
                                                                 v1::SessionOpened* opened) {
  ASSIGN_OR_RETURN(const SessionRequest request, ReadOpenSession(open, identity));
  ASSIGN_OR_RETURN(const OpenedSession result, backend.sessions.Open(request, Clock::now()));
  const Model& model = result.session->model();
  opened->set_session_id(result.session->id());
  opened->set_resume_token(result.session->owner().token);
  opened->set_resumed(result.resumed);
  WriteModelVersion(request.model.name, model, opened->mutable_model());
  ToProto(model.method().traits().frame_size, opened->mutable_frame_size());
  for (const Camera& camera : result.options.cameras) ToProto(camera, opened->add_cameras());
  opened->set_tolerance(model.map().info().tolerance);

  std::unique_ptr<Conversation> conversation(new Conversation(backend, result.session));
  if (backend.recordings) {
    conversation->recorded_open_ = std::make_unique<v1::OpenSession>();
    v1::OpenSession& recorded = *conversation->recorded_open_;
    recorded.mutable_model()->set_name(request.model.name);
    recorded.set_robot_id(request.robot_id);
    *recorded.mutable_setup() = open.setup();
    *recorded.mutable_setup()->mutable_cameras() = opened->cameras();
    recorded.mutable_setup()->mutable_decision()->set_required_confidence(
        result.options.decision.required_confidence);
  }
  return conversation;
}

void Conversation::Handle(const v1::LocalizeRequest& request, int dropped, Time now,
                          v1::LocalizeResponse* response) {
  // A recording is replayed on one version, so it cannot reach back past a switch.
  if (session_->FollowModel(backend_.models)) session_->recorder().Clear();
  const bool recorded = recorded_open_ && (request.has_frame() || request.has_reset() ||
                                           request.has_set_pose() || request.has_set_turn());
  if (recorded && session_->recorder().WantsCheckpoint(now)) Checkpoint(now);

  Change change = Change::kNone;
  if (request.has_frame()) {
    change = HandleFrame(request.frame(), dropped, now, response->mutable_answer());
  } else {
    response->mutable_result();
    const absl::Status status = HandleCommand(request, response);
    if (!status.ok()) response->mutable_result()->set_error(AsUtf8(std::string(status.message())));
  }
  if (recorded) Record(request, *response, change, now);
}

Change Conversation::HandleFrame(const v1::Frame& frame, int dropped, Time now, v1::Answer* out) {
  const auto [answer, change] = session_->Process(ReadFrame(frame), dropped, backend_.limits, now);
  WriteAnswer(answer, session_->model_name(), session_->model(), session_->notice(), out);
  out->set_sequence(frame.sequence());
  if (frame.has_capture_time_ns()) out->set_capture_time_ns(frame.capture_time_ns());
  out->set_dropped(dropped);
  visitor_.Note(answer, session_->model(), now, backend_.regions);
  Measure(backend_.metrics, answer, now);
  return change;
}

absl::Status Conversation::HandleCommand(const v1::LocalizeRequest& request, v1::LocalizeResponse* response) {
  switch (request.request_case()) {
    case v1::LocalizeRequest::kReset:
      return session_->Command("reset", [](Localizer& localizer) {
        localizer.Reset();
        return absl::OkStatus();
      });
    case v1::LocalizeRequest::kSetPose:
      return session_->Command(
          "set_pose", [&](Localizer& localizer) { return localizer.SetPose(FromProto(request.set_pose())); });
    case v1::LocalizeRequest::kSetTurn:
      RETURN_IF_ERROR(session_->Command("set_turn", [&](Localizer& localizer) {
        return localizer.SetTurnOptions(FromProto(request.set_turn()));
      }));
      if (recorded_open_) *recorded_open_->mutable_setup()->mutable_turn() = request.set_turn();
      return absl::OkStatus();
    case v1::LocalizeRequest::kGetTable: {
      ASSIGN_OR_RETURN(const int headings, ReadGetTable(request.get_table(), session_->model()));
      WriteTable(session_->Table(headings), session_->model_name(), session_->model(),
                 response->mutable_table());
      return absl::OkStatus();
    }
    case v1::LocalizeRequest::kSaveRecording: {
      ASSIGN_OR_RETURN(*response->mutable_result()->mutable_recording(), SaveRecording(backend_, *session_));
      return absl::OkStatus();
    }
    case v1::LocalizeRequest::kEnd:
      backend_.sessions.End(session_);
      ended_ = true;
      return absl::OkStatus();
    case v1::LocalizeRequest::kOpen:
      return Invalid("this stream has a session already; open another stream for another session");
    default:
      return Invalid("the request is empty, or of a kind that this release does not know");
  }
}

void Conversation::Checkpoint(Time now) {
  v1::Recording head;
  head.set_format_version(kRecordingFormatVersion);
  *head.mutable_open() = *recorded_open_;
  head.mutable_open()->mutable_model()->set_version(session_->model().version());
  head.mutable_open()->set_recorded_belief(session_->Save().belief);
  session_->recorder().Checkpoint(head.SerializeAsString(), now);
}

void Conversation::Record(const v1::LocalizeRequest& request, const v1::LocalizeResponse& response,
                          Change change, Time now) {
  v1::Recording piece;  // Serialized messages of one type merge when they are joined.
  v1::Exchange* exchange = piece.add_exchanges();
  *exchange->mutable_request() = request;
  *exchange->mutable_response() = response;
  session_->recorder().Append(piece.SerializeAsString());
  if (change == Change::kNone || now < next_automatic_recording_) return;
  if (backend_.recordings->Save(*session_, change == Change::kLost ? "lost" : "jump").ok()) {
    next_automatic_recording_ = now + kBetweenAutomaticRecordings;
  }
}

absl::StatusOr<std::string> SaveRecording(Backend& backend, Session& session) {
  if (!backend.recordings) {
    return absl::FailedPreconditionError("this server stores no frames; its operator can add --record");
  }
  return backend.recordings->Save(session, "asked");
}

absl::Status Locate(Backend& backend, const v1::LocateRequest& request, v1::LocateResponse* response) {
  const Time start = Clock::now();
  ASSIGN_OR_RETURN(const auto model, backend.models.Find(ReadModelChoice(request.model())));
  ASSIGN_OR_RETURN(const RobotSetup setup, ReadRobotSetup(request.setup()));
  ASSIGN_OR_RETURN(LocalizerOptions options, ResolveSetup(setup, *model, backend.limits));
  ASSIGN_OR_RETURN(Localizer localizer, Localizer::Create(model, std::move(options)));
  if (request.has_prior()) RETURN_IF_ERROR(localizer.SetPose(FromProto(request.prior())));

  const Answer answer =
      ProcessWithinLimits(localizer, {.sequence = 1, .image = ReadImage(request.image())}, backend.limits);
  WriteAnswer(answer, request.model().name(), *model, ModelNotice::kNone, response->mutable_answer());
  response->set_tolerance(model->map().info().tolerance);
  if (request.has_table()) {
    ASSIGN_OR_RETURN(const int headings, ReadGetTable(request.table(), *model));
    WriteTable(localizer.Table(headings), request.model().name(), *model, response->mutable_table());
  }
  Measure(backend.metrics, answer, start);
  return absl::OkStatus();
}

}  // namespace bearings::server
