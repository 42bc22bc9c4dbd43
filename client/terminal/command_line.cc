#include "client/terminal/command_line.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>
#include <absl/synchronization/mutex.h>

#include <CLI/CLI.hpp>

namespace bearings::terminal {

CommandLine::CommandLine(const std::string& name, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, name)) {
  app_->require_subcommand(1);
  app_->set_version_flag("--version", name + " " BEARINGS_VERSION);
}

CommandLine::~CommandLine() = default;

CLI::App& CommandLine::Add(CLI::App& parent, const std::string& name, const std::string& description,
                           std::function<absl::Status()> run) {
  CLI::App* command = parent.add_subcommand(name, description);
  command->require_subcommand(0, 1);
  command->preparse_callback([this, run = std::move(run)](size_t) { chosen_ = run; });
  return *command;
}

int CommandLine::Run(int argc, char** argv) {
  // Debian builds Abseil with this debugging aid on, and it slows every lock inside gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  try {
    app_->parse(argc, argv);
  } catch (const CLI::ConfigError& error) {
    // CLI11 says of an unknown key only that it was "not able to parse" it.
    absl::string_view cause = error.what();
    const bool unknown = absl::ConsumePrefix(&cause, CLI::ConfigError::Extras("").what());
    absl::FPrintF(
        stderr, "%s: %s%s\n", app_->get_config_ptr()->as<std::string>(), cause,
        unknown ? " is not a setting. Settings are the flags that serve --help lists, under [serve]" : "");
    return 2;
  } catch (const CLI::ParseError& error) {
    return app_->exit(error) == 0 ? 0 : 2;
  }
  absl::Status status;
  try {
    status = chosen_();
  } catch (const std::exception& error) {  // From the standard library: no memory, or a bad path.
    status = absl::InternalError(error.what());
  }
  if (status.ok() && std::fflush(stdout) != 0) status = absl::ErrnoToStatus(errno, "cannot write the output");
  if (!status.ok()) absl::FPrintF(stderr, "%s: %s\n", app_->get_name(), status.message());
  return status.ok() ? 0 : 1;
}

void AddCameraFlags(CLI::App& app, CameraChoice& choice) {
  const std::vector<CLI::Option*> lenses = {
      app.add_option("--camera", choice.camera_file, "A ROS camera_info file"),
      app.add_option("--hfov-deg", choice.hfov_deg, "The horizontal field of view of an undistorted lens"),
      app.add_flag("--panorama", choice.panorama, "Images are 360° equirectangular strips"),
      app.add_option("--ring", choice.ring, kRingHelp)};
  constexpr char kGroup[] = "Camera (by default the camera.yaml beside the input)";
  for (size_t i = 0; i < lenses.size(); ++i) {
    lenses[i]->group(kGroup);
    for (size_t j = 0; j < i; ++j) lenses[i]->excludes(lenses[j]);
  }
  app.add_option("--mount", choice.mount, kMountHelp)->group(kGroup);
}

CLI::Option* Between(CLI::Option* option, double least, double most) {
  return option->capture_default_str()->check([least, most](const std::string& text) {
    double value = 0;
    if (absl::SimpleAtod(text, &value) && value >= least && value <= most) return std::string();
    return absl::StrFormat("%s is not a number from %.15g to %.15g", text, least, most);
  });
}

}  // namespace bearings::terminal
