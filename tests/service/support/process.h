#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace bearings::testing {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// A child process, killed when this goes or when the test program dies.
class Process {
 public:
  /// `environment` holds NAME=VALUE entries to add.
  explicit Process(const Words& command, const Words& environment = {});
  ~Process();

  void Signal(int signal) const;
  /// The exit code, or 128 plus the signal that ended it.
  int Wait();
  std::string out() const;
  std::string err() const;
  double ResidentMegabytes() const;

 private:
  ScratchFolder folder_;
  pid_t id_ = 0;
  std::optional<int> exit_code_;
};

struct Finished {
  int exit_code = 0;
  std::string out, err;
};

Finished RunToEnd(const Words& command, const Words& environment = {});

/// Whether the condition comes true within a time that only a fault would use up.
bool Eventually(const std::function<bool()>& condition);

/// A listening socket on loopback, and its port.
std::pair<int, int> ListenOnAnyPort();
/// A loopback port that was free a moment ago.
int FreePort();
/// A socket connected to a loopback port, or -1.
int ConnectTo(int port);
bool IsListening(int port);
inline std::string Loopback(int port) { return "127.0.0.1:" + std::to_string(port); }

}  // namespace bearings::testing
