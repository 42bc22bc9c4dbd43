#include <CLI/CLI.hpp>

#include "client/cli/commands.h"
#include "client/cli/load/load.h"
#include "client/terminal/command_line.h"

namespace bearings::cli {
namespace {

using terminal::Between;
using terminal::CommandLine;

void AddServers(CLI::App& app, Servers& servers, bool several) {
  CLI::Option* server = app.add_option("--server", servers.addresses,
                                       several ? "HOST:PORT, or several with commas" : "HOST:PORT");
  server->type_name("TEXT")->default_str(servers.addresses.front())->envname("BEARINGS_SERVER");
  server->delimiter(',')->allow_extra_args(false);
  if (!several) server->expected(1);
  app.add_option("--credentials", servers.credentials,
                 "A folder with ca.pem, and a token or client.pem and client.key. It turns on TLS")
      ->envname("BEARINGS_CLIENT_CREDENTIALS");
}

/// Returns --model.
CLI::Option* AddTarget(CLI::App& app, Target& target, bool several_servers = false) {
  AddServers(app, target.servers, several_servers);
  CLI::Option* model = app.add_option("--model", target.model, "The model's name on the server");
  app.add_option("--model-version", target.version, "Pin this version");
  app.add_flag("--candidate", target.candidate, "Prefer the candidate version");
  target.robot_id = app.get_name();
  app.add_option("--robot-id", target.robot_id, "For the server's logs and lists")->capture_default_str();
  Between(app.add_option("--confidence", target.required_confidence, "That `localized` needs"), 0, 1);
  Between(app.add_option("--fixed-turn-deg", target.fixed_turn_deg, "Always be advised this turn"), -180,
          180);
  app.add_flag("--marginalize-headings", target.marginalize_headings, "The eigenspace paper's decision rule");
  terminal::AddCameraFlags(app, target.camera);
  return model;
}

void AddReplay(CommandLine& line, ReplayOptions& replay) {
  CLI::App& app = line.Add(line.app(), "replay", "Send a log's frames, and write down the answers",
                           [&] { return RunReplay(replay); });
  app.add_option("frames", replay.frames, "A manifest, a TUM or EuRoC folder, or a server's .recording file")
      ->required();
  app.add_option("--out", replay.out, "The CSV file for the answers");
  app.add_option("--tum", replay.tum, "A file for the claimed poses as a TUM trajectory, which evo reads");
  app.add_option("--mode", replay.mode,
                 "single: each frame from no knowledge\ntrack: one session\n"
                 "active: a session for each episode, which turns as it is advised")
      ->check(CLI::IsMember({"single", "track", "active"}))
      ->capture_default_str();
  AddTarget(app, replay.target);
  app.callback([&replay] {
    if (replay.target.model.empty() && !replay.IsRecording()) throw CLI::RequiredError("--model");
  });
}

void AddLocate(CommandLine& line, LocateOptions& locate) {
  CLI::App& app =
      line.Add(line.app(), "locate", "Say where one image was taken", [&] { return RunLocate(locate); });
  app.add_option("image", locate.image, "A JPEG or PNG file")->required();
  Between(app.add_option("--places", locate.places, "How many places to list"), 0, 100);
  app.add_flag("--json", locate.json, "Print the answer as JSON");
  AddTarget(app, locate.target)->required();
}

void AddLoad(CommandLine& line, LoadOptions& load) {
  CLI::App& app =
      line.Add(line.app(), "load", "Measure a server under a fleet of robots", [&] { return RunLoad(load); });
  app.add_option("frames", load.frames, "A manifest for the robots to loop over")->required();
  Between(app.add_option("--robots", load.robots, "Each on its own connection"), 1, 100'000);
  Between(app.add_option("--hz", load.hz, "Frames a second from each robot"), 0.001, 10'000);
  Between(app.add_option("--seconds", load.seconds, "How long to run, with the ramp"), 0.001, 86'400);
  Between(app.add_option("--ramp-seconds", load.ramp_seconds,
                         "Robots start one by one over this time; a tenth of the run by default"),
          0, 86'400);
  Between(app.add_option("--in-flight", load.in_flight, "Unanswered frames that a robot may have"), 1, 1e6);
  Between(app.add_option("--reconnect-seconds", load.reconnect_seconds,
                         "Each robot drops its link and resumes this often; 0 for never"),
          0, 86'400);
  app.add_flag("--find-capacity", load.find_capacity,
               "Search, from --robots, for the most that meet the thresholds: by default a p99 of 50 ms with "
               "99% answered");
  app.add_flag("--json", load.json, "Print one JSON object");
  const auto threshold = [&](const char* name, std::optional<double>& bound, const char* help, double most) {
    Between(app.add_option(name, bound, help), 0, most)->group("Thresholds (a miss exits with 1)");
  };
  threshold("--max-p99-ms", load.max_p99_ms, "Latency after the ramp", 1e9);
  threshold("--min-answered-pct", load.min_answered_pct, "Of the frames offered", 100);
  threshold("--min-localized-pct", load.min_localized_pct, "Of the frames offered", 100);
  threshold("--max-wrong-pct", load.max_wrong_pct, "Of the answers", 100);
  AddTarget(app, load.target, true)->required();
  app.callback([&load] {
    if (load.Ramp() >= load.seconds) throw CLI::ValidationError("--ramp-seconds", "must be below --seconds");
  });
}

void AddModels(CommandLine& line, ModelsOptions& models) {
  CLI::App& app =
      line.Add(line.app(), "models", "List or change a server's models", [&] { return ListModels(models); });
  AddServers(app, models.servers, true);
  app.add_flag("--json", models.json, "Print JSON");
  const auto add = [&](const char* name, const char* help, auto run) -> CLI::App& {
    CLI::App& command = line.Add(app, name, help, [&models, run] { return run(models); });
    return *command.fallthrough()->footer("The options of `bearings models` apply too.");
  };
  const auto named = [&](CLI::App& command) -> CLI::App& {
    command.add_option("name", models.name, "The model's name")->required();
    return command;
  };
  named(add("show", "Describe a model", ShowModel))
      .add_option("--model-version", models.version, "The current one by default");
  CLI::App& push = add("push", "Upload a version, and serve it", PushModel);
  push.add_option("file", models.file, "A model file")->required();
  push.add_option("--name", models.name, "By default the file's, without its extension");
  push.add_flag("--candidate", models.candidate, "Serve it only to robots that ask for the candidate");
  CLI::App& pull = named(add("pull", "Download a version", PullModel));
  pull.add_option("--out", models.file, "The file to write")->required();
  pull.add_option("--model-version", models.version, "The current one by default");
  named(add("promote", "Make the candidate current", PromoteModel));
  named(add("rollback", "Swap the current version with the previous one", RollBackModel));
  named(add("remove", "Delete every version of a model", RemoveModel))
      .add_flag("--candidate", models.candidate, "Delete only the candidate");
}

void AddSessions(CommandLine& line, SessionsOptions& sessions) {
  CLI::App& app = line.Add(line.app(), "sessions", "List the fleet", [&] { return ListSessions(sessions); });
  AddServers(app, sessions.servers, true);
  app.add_flag("--json", sessions.json, "Print JSON");
  line.Add(app, "record", "Have the server save a session's last minute",
           [&] { return RecordSession(sessions); })
      .fallthrough()
      ->add_option("session", sessions.session, "The session's id")
      ->required();
}

}  // namespace
}  // namespace bearings::cli

int main(int argc, char** argv) {
  namespace cli = bearings::cli;
  cli::ReplayOptions replay;
  cli::LocateOptions locate;
  cli::LoadOptions load;
  cli::ModelsOptions models;
  cli::SessionsOptions sessions;
  bearings::terminal::CommandLine line("bearings", "Talks to a Bearings server.");
  cli::AddLocate(line, locate);
  cli::AddReplay(line, replay);
  cli::AddLoad(line, load);
  cli::AddModels(line, models);
  cli::AddSessions(line, sessions);
  return line.Run(argc, argv);
}
