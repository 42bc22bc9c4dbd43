#include <absl/functional/function_ref.h>

#include <algorithm>
#include <map>

#include "bearings/v1/models.pb.h"
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "core/formats/files.h"
#include "core/formats/status.h"
#include "core/map/sections.h"

namespace bearings::cli {
namespace {

/// For replicas that do not share a folder. Each change is one that can safely be made twice.
absl::Status OnEachServer(const Servers& servers,
                          absl::FunctionRef<absl::Status(const client::Link&)> change) {
  for (size_t i = 0; i < servers.addresses.size(); ++i) {
    ASSIGN_OR_RETURN(const client::Link link, servers.Connect(i));
    const absl::Status status = change(link);
    RETURN_IF_ERROR(i == 0 ? status : WithContext(status, servers.addresses[i] + " and those after it"));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListModelsResponse> List(const Servers& servers) {
  ASSIGN_OR_RETURN(const client::Link link, servers.Connect());
  v1::ListModelsResponse list;
  RETURN_IF_ERROR(link.ListModels(&list));
  return list;
}

void WarnOfNewCoordinates(const v1::ListModelsResponse& before, const std::string& name,
                          const std::string& map_id) {
  const auto model = std::ranges::find(before.models(), name, &v1::Model::name);
  if (model == before.models().end() || !model->has_current() || model->current().map_id() == map_id) return;
  absl::FPrintF(stderr,
                "warning: this version has other coordinates than those of %s so far (map id %s). Running "
                "robots will not move to it, and robots that start on it need new waypoints. If the two "
                "surveys share a frame, train with --same-frame-as\n",
                name, model->current().map_id());
}

absl::Status Activate(const ModelsOptions& options, bool candidate) {
  ASSIGN_OR_RETURN(const v1::ListModelsResponse list, List(options.servers));
  std::string version;
  for (const v1::Model& model : list.models()) {
    if (model.name() == options.name) version = (candidate ? model.candidate() : model.previous()).version();
  }
  if (version.empty()) {
    return absl::NotFoundError(absl::StrFormat("there is no %s version of a model named '%s'",
                                               candidate ? "candidate" : "previous", options.name));
  }
  RETURN_IF_ERROR(OnEachServer(
      options.servers, [&](const client::Link& link) { return link.ActivateModel(options.name, version); }));
  absl::PrintF("%s is now version %s\n", options.name, version);
  return absl::OkStatus();
}

}  // namespace

absl::Status ListModels(const ModelsOptions& options) {
  ASSIGN_OR_RETURN(const v1::ListModelsResponse list, List(options.servers));
  if (options.json) {
    PrintJson(list);
    return absl::OkStatus();
  }
  std::vector<std::vector<std::string>> rows = {
      {"NAME", "SLOT", "VERSION", "MAP ID", "METHOD", "VIEWS", "PLACES"}};
  for (const v1::Model& model : list.models()) {
    for (const auto& [slot, info] : {std::pair("current", &model.current()),
                                     {"candidate", &model.candidate()},
                                     {"previous", &model.previous()}}) {
      if (info->version().empty()) continue;
      rows.push_back({model.name(), slot, info->version(), info->map_id(), info->method(),
                      std::to_string(info->view_count()), std::to_string(info->place_count())});
    }
    for (const std::string& refusal : model.refusals()) absl::FPrintF(stderr, "refused: %s\n", refusal);
  }
  PrintTable(rows);
  return absl::OkStatus();
}

absl::Status ShowModel(const ModelsOptions& options) {
  ASSIGN_OR_RETURN(const client::Link link, options.servers.Connect());
  v1::GetModelRequest request;
  request.set_name(options.name);
  request.set_version(options.version);
  request.set_with_places(options.json);
  v1::GetModelResponse response;
  RETURN_IF_ERROR(link.GetModel(request, &response));
  if (options.json) {
    PrintJson(response);
    return absl::OkStatus();
  }
  const v1::ModelInfo& info = response.info();
  std::vector<std::vector<std::string>> rows = {
      {"name", options.name},
      {"version", info.version()},
      {"map id", info.map_id()},
      {"method", info.method() + (info.has_geometry() ? ", with geometry" : ", without geometry")},
      {"views", absl::StrFormat("%d at %d places", info.view_count(), info.place_count())},
      {"tolerance", absl::StrFormat("%g %s", info.tolerance(), info.metric() ? "m" : "frames")},
      {"frame size", absl::StrFormat("%dx%d", info.frame_size().width(), info.frame_size().height())}};
  for (const auto& [name, value] :
       std::map<std::string, std::string>(info.details().begin(), info.details().end())) {
    rows.push_back({name, value});
  }
  PrintTable(rows);
  return absl::OkStatus();
}

absl::Status PushModel(const ModelsOptions& options) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(options.file, kMaxModelBytes));
  const std::string name = options.name.empty() ? options.file.stem().string() : options.name;
  ASSIGN_OR_RETURN(const v1::ListModelsResponse before, List(options.servers));
  v1::ModelInfo info;
  RETURN_IF_ERROR(OnEachServer(options.servers, [&](const client::Link& link) {
    return WithContext(link.PushModel(name, options.candidate, bytes, &info), options.file.string());
  }));
  absl::PrintF("%s%s is now version %s, with map id %s\n", options.candidate ? "the candidate of " : "", name,
               info.version(), info.map_id());
  WarnOfNewCoordinates(before, name, info.map_id());
  return absl::OkStatus();
}

absl::Status PullModel(const ModelsOptions& options) {
  RETURN_IF_ERROR(CheckModelMayReplace(options.file));
  ASSIGN_OR_RETURN(const client::Link link, options.servers.Connect());
  ASSIGN_OR_RETURN(const std::string bytes, link.PullModel(options.name, options.version));
  return WriteFileAtomically(options.file, bytes);
}

absl::Status PromoteModel(const ModelsOptions& options) { return Activate(options, true); }

absl::Status RollBackModel(const ModelsOptions& options) { return Activate(options, false); }

absl::Status RemoveModel(const ModelsOptions& options) {
  bool removed = false;
  return OnEachServer(options.servers, [&](const client::Link& link) {
    const absl::Status status = link.RemoveModel(options.name, options.candidate);
    return std::exchange(removed, true) && absl::IsNotFound(status) ? absl::OkStatus() : status;
  });
}

}  // namespace bearings::cli
