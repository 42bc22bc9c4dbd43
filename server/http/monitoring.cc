#include "server/http/monitoring.h"

#include "core/map/model.h"
#include "server/sessions/session_table.h"
#include "server/telemetry/metrics.h"
#include "server/text.h"

namespace bearings::server {
namespace {

void AddSessionGauges(const SessionTable& sessions, std::vector<Gauge>& gauges) {
  std::map<std::string, double> by_state = {{"disconnected", 0}};
  for (const State state : {State::kSearching, State::kLocalized, State::kCoasting, State::kUnknown}) {
    by_state[Name(state)] = 0;
  }
  std::map<std::pair<std::string, std::string>, double> by_version;
  for (const SessionSnapshot& session : sessions.Snapshots(Clock::now())) {
    ++by_state[session.connected ? Name(session.answer.state) : "disconnected"];
    if (session.connected) ++by_version[{session.model_name, session.model->version()}];
  }
  for (const auto& [state, count] : by_state) {
    gauges.push_back({"bearings_sessions", "Sessions by state.", {{"state", state}}, count});
  }
  for (const auto& [model, count] : by_version) {
    gauges.push_back({"bearings_model_sessions",
                      "Connected sessions by the version that they use.",
                      {{"model", model.first}, {"version", model.second}},
                      count});
  }
  if (const std::optional<bool> up = sessions.store_up()) {
    gauges.push_back({"bearings_redis_up", "Whether sessions are reaching Redis.", {}, *up ? 1.0 : 0.0});
  }
}

void AddModelGauges(const ModelList& models, std::vector<Gauge>& gauges) {
  for (const auto& [name, versions] : models) {
    for (const auto& [slot, model] : {std::pair("current", versions.current),
                                      {"candidate", versions.candidate},
                                      {"previous", versions.previous}}) {
      if (!model) continue;
      gauges.push_back({"bearings_model_info",
                        "The versions that are loaded.",
                        {{"model", name},
                         {"slot", slot},
                         {"version", model->version()},
                         {"map_id", AsUtf8(model->map().info().id)}},
                        1});
    }
    gauges.push_back({"bearings_model_files_refused",
                      "Files in the models folder that cannot be served.",
                      {{"model", name}},
                      static_cast<double>(versions.refusals.size())});
  }
}

HttpReply MetricsPage(const Backend& backend) {
  std::vector<Gauge> gauges;
  AddSessionGauges(backend.sessions, gauges);
  AddModelGauges(*backend.models.List(), gauges);
  return {backend.metrics.Text(gauges), "text/plain; version=0.0.4; charset=utf-8"};
}

HttpReply Readiness(const Backend& backend) {
  return backend.phase == Phase::kServing ? HttpReply{"ready\n"}
                                          : HttpReply{.body = "stopping\n", .status = 503};
}

}  // namespace

std::vector<Route> MonitoringRoutes(const Backend& backend) {
  return {{"/livez", [](const auto&) { return HttpReply{"alive\n"}; }, true},
          {"/readyz", [&backend](const auto&) { return Readiness(backend); }, true},
          {"/metrics", [&backend](const auto&) { return MetricsPage(backend); }}};
}

}  // namespace bearings::server
