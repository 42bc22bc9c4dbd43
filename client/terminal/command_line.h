#pragma once

#include <absl/status/status.h>

#include <functional>
#include <memory>
#include <string>

#include "core/formats/camera_choice.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace bearings::terminal {

/// A program made of subcommands. It exits with 0 when done, 1 when it failed and 2 on wrong usage.
class CommandLine {
 public:
  CommandLine(const std::string& name, const std::string& description);
  ~CommandLine();

  CLI::App& app() { return *app_; }

  /// Adds a subcommand. Only the innermost one that the user names is run.
  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& description,
                std::function<absl::Status()> run);

  /// Returns the exit code, after printing any error to standard error.
  int Run(int argc, char** argv);

 private:
  std::unique_ptr<CLI::App> app_;
  std::function<absl::Status()> chosen_;
};

/// --camera, --hfov-deg, --panorama, --ring and --mount.
void AddCameraFlags(CLI::App& app, CameraChoice& choice);

/// Refuses values outside a range, and what is not a number. The help shows the default.
CLI::Option* Between(CLI::Option* option, double least, double most);

}  // namespace bearings::terminal
