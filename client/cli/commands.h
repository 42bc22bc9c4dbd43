#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <string>

#include "client/cli/target.h"

// The commands but for `load`. `bearings COMMAND --help` explains their options.
namespace bearings::cli {

struct ReplayOptions {
  Target target;
  std::filesystem::path frames, out, tum;
  std::string mode = "track";

  bool IsRecording() const { return frames.extension() == ".recording"; }
};

absl::Status RunReplay(const ReplayOptions& options);

struct LocateOptions {
  Target target;
  std::filesystem::path image;
  int places = 8;
  bool json = false;
};

absl::Status RunLocate(const LocateOptions& options);

struct ModelsOptions {
  Servers servers;
  std::string name, version;
  std::filesystem::path file;
  bool candidate = false, json = false;
};

absl::Status ListModels(const ModelsOptions& options);
absl::Status ShowModel(const ModelsOptions& options);
absl::Status PushModel(const ModelsOptions& options);
absl::Status PullModel(const ModelsOptions& options);
absl::Status PromoteModel(const ModelsOptions& options);
absl::Status RollBackModel(const ModelsOptions& options);
absl::Status RemoveModel(const ModelsOptions& options);

struct SessionsOptions {
  Servers servers;
  std::string session;
  bool json = false;
};

absl::Status ListSessions(const SessionsOptions& options);
absl::Status RecordSession(const SessionsOptions& options);

}  // namespace bearings::cli
