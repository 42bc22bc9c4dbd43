#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/link.h"
#include "tests/service/support/process.h"

namespace bearings::testing {

inline const Words kServer = {BEARINGS_BIN "/bearings-server"};
inline const Words kClient = {BEARINGS_BIN "/bearings"};

/// A models folder that starts with the site's first model as "site".
class ModelsFolder : public ScratchFolder {
 public:
  ModelsFolder();
};

struct HttpPage {
  int status = 0;
  std::string body;
};

/// A real `bearings-server serve` on loopback. Unless the test has ended it, it must stop cleanly.
class Server {
 public:
  /// With a folder of its own, unless `models` is given.
  explicit Server(const Words& flags = {}, const ModelsFolder* models = nullptr, int port = 0);
  ~Server();

  /// Returns the exit code.
  int Stop(int signal);
  client::Link Connect(const std::filesystem::path& credentials = {}) const;
  /// Runs `bearings` against it.
  Finished Ask(const Words& words) const;
  HttpPage Get(const std::string& path, const std::filesystem::path& credentials = {}) const;
  /// By its name and labels, as they are printed; -1 if there is none.
  double Metric(const std::string& name) const;
  bool EventuallyLogs(const std::string& text) const;

  const ModelsFolder own_models;
  Process process;
  std::string address, http;
  int port = 0;

 private:
  bool stopped_ = false;
};

/// A real redis-server with a password and no disk.
class Redis {
 public:
  static constexpr char kPassword[] = "not-in-any-log";

  Redis();
  void Start();
  void Stop() { process_.reset(); }
  /// For `serve`.
  Words Flags() const;

 private:
  ScratchFolder folder_;
  int port_ = FreePort();
  std::optional<Process> process_;
};

}  // namespace bearings::testing
