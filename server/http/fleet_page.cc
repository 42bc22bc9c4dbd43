#include "server/http/fleet_page.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/map/model.h"
#include "server/pages/page.h"
#include "server/pages/page_data.h"
#include "server/sessions/session_table.h"
#include "server/telemetry/log.h"

namespace bearings::server {
namespace {

using Query = std::multimap<std::string, std::string>;

/// A name and a map id. The robots on all versions that share them are drawn on one plan.
using SiteKey = std::pair<std::string, std::string>;

struct Site {
  std::shared_ptr<const Model> model;
  int robots = 0;
};

std::string Parameter(const Query& query, const std::string& name) {
  const auto found = query.find(name);
  return found == query.end() ? "" : found->second;
}

/// With a charset, httplib leaves it alone. Its Brotli would cost a hundred times what the reply does.
HttpReply JsonReply(const Json& json) { return {Dump(json), "application/json; charset=utf-8"}; }

SiteKey KeyOf(const SessionSnapshot& session) { return {session.model_name, session.model->map().info().id}; }

std::map<SiteKey, Site> Sites(const Backend& backend, const std::vector<SessionSnapshot>& sessions) {
  std::map<SiteKey, Site> sites;
  const std::shared_ptr<const ModelList> models = backend.models.List();
  for (const auto& [name, versions] : *models) {
    if (versions.current) sites[{name, versions.current->map().info().id}] = {versions.current};
  }
  for (const SessionSnapshot& session : sessions) {
    ++sites.try_emplace(KeyOf(session), Site{session.model}).first->second.robots;
  }
  return sites;
}

Json RobotJson(const SessionSnapshot& session) {
  const Answer& answer = session.answer;
  return {{"session", session.id},
          {"name", session.robot_id},
          {"state", session.connected ? Name(answer.state) : "disconnected"},
          {"confidence", Rounded(answer.confidence)},
          {"pose", answer.estimate ? PoseJson(answer.estimate->map_from_robot) : Json()}};
}

/// The likeliest places as [x, y, probability, name]. The rest are near the even share that all places get.
Json Heat(const Map& map, const PosteriorTable& table) {
  constexpr size_t kMostPlaces = 200;
  const float even = std::ranges::min(table.probabilities);
  std::vector<std::pair<float, size_t>> likely;
  for (size_t place = 0; place < table.probabilities.size(); ++place) {
    if (table.probabilities[place] > even) likely.emplace_back(table.probabilities[place], place);
  }
  std::ranges::sort(likely, std::greater());
  likely.resize(std::min(likely.size(), kMostPlaces));
  Json heat = Json::array();
  for (const auto& [probability, index] : likely) {
    const Place& place = map.places()[index];
    heat.push_back({Rounded(place.x), Rounded(place.y), Rounded(probability), place.name});
  }
  return heat;
}

Json ChosenJson(const Backend& backend, const std::string& id, Time now) {
  for (const std::shared_ptr<Session>& session : backend.sessions.All()) {
    if (session->id() != id) continue;
    const std::shared_ptr<const Model> before = session->Snapshot(now).model;
    const PosteriorTable table = session->Table(/*headings=*/1);
    const SessionSnapshot snapshot = session->Snapshot(now);
    const Answer& answer = snapshot.answer;
    Json json = RobotJson(snapshot);
    json.update(
        {{"reason", Name(answer.reason)},
         {"heat", snapshot.model == before ? Heat(before->map(), table) : Json::array()},
         {"nowhere", Rounded(table.nowhere)},
         {"turn", answer.advice.action == Advice::Action::kRotate ? Json(answer.advice.turn_rad) : Json()},
         {"move", answer.advice.action == Advice::Action::kMove},
         {"bits", answer.advice.expected_gain_bits},
         {"misaligned", answer.warnings.camera_misaligned},
         {"idleSeconds", snapshot.idle_s},
         {"answered", snapshot.frames_answered},
         {"dropped", snapshot.frames_dropped}});
    return json;
  }
  return nullptr;
}

Json RegionsJson(std::vector<RegionFit> regions) {
  constexpr size_t kMostListed = 2000;
  const size_t visited = regions.size();
  std::erase_if(regions, [](const RegionFit& region) { return !region.poor; });
  std::ranges::sort(regions, std::greater(), &RegionFit::misfit);
  Json poor = Json::array();
  for (const RegionFit& region : std::span(regions).first(std::min(regions.size(), kMostListed))) {
    poor.push_back({{"x", region.x},
                    {"y", region.y},
                    {"side", region.side},
                    {"misfit", Rounded(region.misfit)},
                    {"visits", region.visits}});
  }
  return {{"visited", visited}, {"poorCount", regions.size()}, {"poor", poor}};
}

/// The site that the query names, or else the one with the most robots.
HttpReply State(const Backend& backend, const Query& query) {
  const Time now = Clock::now();
  const std::vector<SessionSnapshot> sessions = backend.sessions.Snapshots(now);
  const std::map<SiteKey, Site> sites = Sites(backend, sessions);
  auto shown = sites.find({Parameter(query, "model"), Parameter(query, "map")});
  if (shown == sites.end())
    shown = std::ranges::max_element(sites, {}, [](const auto& site) { return site.second.robots; });
  Json json = {{"sites", Json::array()}, {"robots", Json::array()}};
  if (shown == sites.end()) return JsonReply(json);

  for (const auto& [key, site] : sites) {
    json["sites"].push_back({{"model", key.first},
                             {"map", key.second},
                             {"version", site.model->version()},
                             {"shown", key == shown->first}});
  }
  Json& robots = json["robots"];
  for (const SessionSnapshot& session : sessions) {
    if (KeyOf(session) == shown->first) robots.push_back(RobotJson(session));
  }
  json["regions"] = RegionsJson(backend.regions.Of(*shown->second.model));
  if (query.contains("session")) json["chosen"] = ChosenJson(backend, Parameter(query, "session"), now);
  return JsonReply(json);
}

std::optional<OccupancyMap> FloorAt(const std::filesystem::path& yaml) {
  if (std::error_code error; !std::filesystem::exists(yaml, error)) return std::nullopt;
  absl::StatusOr<std::optional<OccupancyMap>> floor = OccupancyMap::Read(yaml);
  if (floor.ok()) return *std::move(floor);
  Log(Level::kWarning, "occupancy map refused", {{"cause", std::string(floor.status().message())}});
  return std::nullopt;
}

HttpReply Plan(const Backend& backend, const std::filesystem::path& models_folder, const Query& query) {
  const std::map<SiteKey, Site> sites = Sites(backend, backend.sessions.Snapshots(Clock::now()));
  const auto site = sites.find({Parameter(query, "model"), Parameter(query, "map")});
  if (site == sites.end()) return {.body = "no such map\n", .status = 404};
  const Map& map = site->second.model->map();
  return JsonReply(PlanJson(map, PlanSpots(map), FloorAt(models_folder / (site->first.first + ".yaml"))));
}

}  // namespace

std::vector<Route> FleetRoutes(const Backend& backend, const std::filesystem::path& models_folder) {
  return {
      {"/", [page = MakePage("fleet")](const Query&) { return HttpReply{page, "text/html; charset=utf-8"}; }},
      {"/fleet/state", [&backend](const Query& query) { return State(backend, query); }},
      {"/fleet/plan",
       [&backend, models_folder](const Query& query) { return Plan(backend, models_folder, query); }}};
}

}  // namespace bearings::server
