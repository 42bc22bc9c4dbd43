#include "bearings/v1/fleet.grpc.pb.h"
#include "core/formats/status.h"
#include "server/rpc/conversation.h"
#include "server/rpc/edge.h"
#include "server/rpc/messages.h"
#include "server/rpc/operator_services.h"

namespace bearings::server {
namespace {

class FleetService final : public v1::FleetService::Service {
 public:
  explicit FleetService(Backend& backend) : backend_(backend) {}

  grpc::Status ListSessions(grpc::ServerContext* context, const v1::ListSessionsRequest* /*request*/,
                            v1::ListSessionsResponse* response) override {
    return Serve(backend_, *context, Role::kViewer, [&](const Caller&) {
      for (const SessionSnapshot& session : backend_.sessions.Snapshots(Clock::now())) {
        v1::SessionInfo* out = response->add_sessions();
        out->set_session_id(session.id);
        out->set_robot_id(session.robot_id);
        out->set_identity(session.identity);
        out->set_connected(session.connected);
        out->set_idle_s(session.idle_s);
        out->set_frames_answered(session.frames_answered);
        out->set_frames_dropped(session.frames_dropped);
        WriteAnswer(session.answer, session.model_name, *session.model, session.notice,
                    out->mutable_answer());
      }
      return absl::OkStatus();
    });
  }

  grpc::Status SaveRecording(grpc::ServerContext* context, const v1::SaveRecordingRequest* request,
                             v1::SaveRecordingResponse* response) override {
    return Serve(backend_, *context, Role::kAdmin, [&](const Caller&) -> absl::Status {
      for (const std::shared_ptr<Session>& session : backend_.sessions.All()) {
        if (session->id() != request->session_id()) continue;
        ASSIGN_OR_RETURN(*response->mutable_recording(), server::SaveRecording(backend_, *session));
        return absl::OkStatus();
      }
      return absl::NotFoundError("this replica has no session with that id");
    });
  }

 private:
  Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeFleetService(Backend& backend) {
  return std::make_unique<FleetService>(backend);
}

}  // namespace bearings::server
