#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <hwy/targets.h>

#include <CLI/CLI.hpp>

#include "core/map/sections.h"
#include "server/address.h"
#include "server/commands/health.h"
#include "server/flags/choice.h"
#include "server/flags/flags.h"

namespace bearings::server {
namespace {

using terminal::Between;
using terminal::CommandLine;

void AddLimits(CLI::App& app, Limits& limits) {
  const auto add = [&](const char* name, auto& value, const char* help, double least, double most) {
    return Between(app.add_option(name, value, help), least, most)->group("Limits");
  };
  add("--max-frame-bytes", limits.frame_bytes, "Of one image", 1, kMaxImageBytes);
  add("--max-frame-pixels", limits.frame_pixels, "Of one image", 1, kMaxImagePixels);
  add("--max-waiting-bytes", limits.waiting_bytes, "Of all requests that wait for their turn", 1e6, 1e12);
  add("--max-frame-rate", limits.frames_per_s, "Answers a second for one session", 1, 1e6);
  add("--max-sessions", limits.sessions, "With a stream, or waiting to be resumed", 1, 1e7);
  add("--max-sessions-per-identity", limits.sessions_per_identity, "Applies with --credentials", 1, 1e7);
  add("--max-model-bytes", limits.model_bytes, "Of one model file", 1, kMaxModelBytes);
  add("--idle-seconds", limits.idle_s, "How long a session waits to be resumed", 1, 1e7);
  add("--confidence-floor", limits.confidence_floor, "The least confidence that a robot may settle for", 0,
      0.999999);
}

}  // namespace

void AddServe(CommandLine& line, ServeOptions& serve) {
  CLI::App& app = line.Add(line.app(), "serve", "Localize robots over gRPC", [&] { return RunServe(serve); });
  const auto address = [](const std::string& text) {
    return std::string(Address::Parse(text).status().message());
  };
  app.add_option("--models", serve.models, "The folder whose NAME.model files are served")->required();
  app.add_option("--listen", serve.listen, "HOST:PORT for gRPC")->check(address)->capture_default_str();
  app.add_option("--http", serve.http, "HOST:PORT for the fleet page, metrics, liveness and readiness")
      ->check(address);
  app.add_option("--credentials", serve.credentials,
                 "The server/ folder from the credentials command. It turns on TLS and authentication");
  app.add_flag("--insecure", serve.insecure, "Listen beyond loopback without credentials");
  app.add_option("--redis", serve.redis.url,
                 "Share sessions with other replicas: redis://[USER@]HOST[:PORT][/DATABASE]");
  app.add_option("--redis-password-file", serve.redis.password_file,
                 "Holds the password, unless BEARINGS_REDIS_PASSWORD does");
  app.add_option("--record", serve.record, "Save a robot's last minute here on a loss, a jump or a request");
  Between(app.add_option("--record-bytes", serve.record_bytes, "The oldest recordings go beyond this"), 1,
          1e15);
  app.add_flag("--log-json", serve.log.json, "Log one JSON object a line");
  static const std::map<std::string, Level> kLevels = {
      {"info", Level::kInfo}, {"warning", Level::kWarning}, {"error", Level::kError}};
  AddChoice(app, "--log-level", serve.log.least, kLevels, "The least that is logged; info by default");
  Between(app.add_option("--threads", serve.threads, "That answer frames; 0 for one on each core"), 0, 1024);
  Between(app.add_option("--drain-notice-seconds", serve.drain_notice_s,
                         "After SIGTERM, how long streams go on while balancers notice"),
          0, 3600);
  Between(app.add_option("--drain-seconds", serve.drain_s, "How long calls then have to end"), 0, 3600);
  AddLimits(app, serve.limits);

  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_single_name(), {{"-", "_"}});
    option->envname("BEARINGS_" + absl::AsciiStrToUpper(name));
  }
  line.app().set_config("--config", "", "A TOML file whose [serve] table holds that command's flags");
  line.app().allow_config_extras(CLI::config_extras_mode::error);
  app.fallthrough()->footer("--config FILE reads these from the [serve] table of a TOML file.");
}

void AddVectorLimit(CLI::App& app) {
  // Highway gives better instruction sets lower bits.
  app.add_flag_callback(
         "--no-avx512", [] { hwy::DisableTargets(HWY_AVX2 - 1); },
         "Use vector code no wider than AVX2, to see what such a processor would do")
      ->envname("BEARINGS_NO_AVX512");
}

void AddCredentials(CommandLine& line, CredentialsOptions& options) {
  CLI::App& app = line.Add(line.app(), "credentials", "Make or change a site's CA, certificates and tokens",
                           [&] { return RunCredentials(options); });
  app.add_option("folder", options.folder, "The site's folder of credentials")->required();
  const auto add = [&](const char* name, std::vector<std::string>& values, const char* help) {
    app.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
  };
  add("--host", options.hosts, "Make the server's certificate for these names and addresses");
  add("--robot", options.robots, "Add identities that may localize");
  add("--viewer", options.viewers, "Add identities that may watch the fleet and read metrics");
  add("--admin", options.admins, "Add identities that may do everything");
  add("--revoke", options.revoked, "Withdraw these identities' tokens and certificates");
  Between(app.add_option("--days", options.days, "How long new certificates last"), 1, 10'000);
}

void AddHealth(CommandLine& line, std::string& http) {
  line.Add(line.app(), "health", "Exit with 0 if a server is ready", [&] { return RunHealth(http); })
      .add_option("--http", http, "HOST:PORT, as given to serve")
      ->envname("BEARINGS_HTTP")
      ->required();
}

}  // namespace bearings::server
