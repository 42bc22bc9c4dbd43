#include "bearings/v1/models.grpc.pb.h"
#include "core/map/model.h"
#include "proto/convert.h"
#include "server/models/model_folder.h"
#include "server/rpc/edge.h"
#include "server/rpc/messages.h"
#include "server/rpc/operator_services.h"
#include "server/telemetry/log.h"
#include "server/text.h"

namespace bearings::server {
namespace {

using Context = grpc::ServerContext;

class ModelService final : public v1::ModelService::Service {
 public:
  explicit ModelService(Backend& backend) : backend_(backend) {}

  grpc::Status ListModels(Context* context, const v1::ListModelsRequest* /*request*/,
                          v1::ListModelsResponse* response) override {
    return Serve(backend_, *context, std::nullopt, [&](const Caller&) {
      const std::shared_ptr<const ModelList> models = backend_.models.List();
      for (const auto& [name, versions] : *models) {
        v1::Model* out = response->add_models();
        out->set_name(name);
        if (versions.current) WriteModelInfo(*versions.current, out->mutable_current());
        if (versions.candidate) WriteModelInfo(*versions.candidate, out->mutable_candidate());
        if (versions.previous) WriteModelInfo(*versions.previous, out->mutable_previous());
        for (const std::string& refusal : versions.refusals) out->add_refusals(AsUtf8(refusal));
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetModel(Context* context, const v1::GetModelRequest* request,
                        v1::GetModelResponse* response) override {
    return Serve(backend_, *context, std::nullopt, [&](const Caller&) -> absl::Status {
      ASSIGN_OR_RETURN(const auto model, backend_.models.Find({request->name(), request->version()}));
      WriteModelInfo(*model, response->mutable_info());
      if (!request->with_places()) return absl::OkStatus();
      for (const Place& place : model->map().places()) {
        v1::Place* out = response->add_places();
        out->set_name(AsUtf8(place.name));
        out->set_x(place.x);
        out->set_y(place.y);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status PushModel(Context* context, grpc::ServerReader<v1::PushModelRequest>* reader,
                         v1::PushModelResponse* response) override {
    return Serve(backend_, *context, Role::kAdmin, [&](const Caller& caller) -> absl::Status {
      v1::PushModelRequest first;
      reader->Read(&first);
      RETURN_IF_ERROR(CheckFileName(first.name(), "the model's name"));
      ASSIGN_OR_RETURN(std::string bytes, Receive(first.chunk(), *reader));
      ASSIGN_OR_RETURN(const auto model,
                       backend_.model_folder.Push(first.name(), std::move(bytes), first.candidate()));
      WriteModelInfo(*model, response->mutable_info());
      Log(Level::kInfo, first.candidate() ? "candidate pushed" : "model pushed",
          {{"model", first.name()}, {"version", model->version()}, {"identity", caller.identity}});
      return absl::OkStatus();
    });
  }

  grpc::Status PullModel(Context* context, const v1::PullModelRequest* request,
                         grpc::ServerWriter<v1::PullModelResponse>* writer) override {
    return Serve(backend_, *context, Role::kAdmin, [&](const Caller&) -> absl::Status {
      ASSIGN_OR_RETURN(const auto model, backend_.models.Find({request->name(), request->version()}));
      const std::string bytes = model->sections().Serialize();
      v1::PullModelResponse piece;
      for (size_t sent = 0; sent < bytes.size(); sent += kChunkBytes) {
        piece.set_chunk(bytes.substr(sent, kChunkBytes));
        if (!writer->Write(piece)) return absl::UnavailableError("the link is down");
      }
      return absl::OkStatus();
    });
  }

  grpc::Status ActivateModel(Context* context, const v1::ActivateModelRequest* request,
                             v1::ActivateModelResponse* /*response*/) override {
    return Serve(backend_, *context, Role::kAdmin, [&](const Caller& caller) {
      RETURN_IF_ERROR(backend_.model_folder.Activate(request->name(), request->version()));
      Log(Level::kInfo, "model activated",
          {{"model", request->name()}, {"version", request->version()}, {"identity", caller.identity}});
      return absl::OkStatus();
    });
  }

  grpc::Status RemoveModel(Context* context, const v1::RemoveModelRequest* request,
                           v1::RemoveModelResponse* /*response*/) override {
    return Serve(backend_, *context, Role::kAdmin, [&](const Caller& caller) {
      RETURN_IF_ERROR(backend_.model_folder.Remove(request->name(), request->candidate_only()));
      Log(Level::kInfo, request->candidate_only() ? "candidate withdrawn" : "model withdrawn",
          {{"model", request->name()}, {"identity", caller.identity}});
      return absl::OkStatus();
    });
  }

 private:
  /// An upload that breaks off is caught by the model's checksum.
  absl::StatusOr<std::string> Receive(std::string bytes, grpc::ServerReader<v1::PushModelRequest>& reader) {
    for (v1::PushModelRequest piece; bytes.size() <= backend_.limits.model_bytes; bytes += piece.chunk()) {
      if (!reader.Read(&piece)) return bytes;
    }
    return absl::ResourceExhaustedError(
        absl::StrFormat("the model is over this server's limit of %d bytes (--max-model-bytes)",
                        backend_.limits.model_bytes));
  }

  Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeModelService(Backend& backend) {
  return std::make_unique<ModelService>(backend);
}

}  // namespace bearings::server
