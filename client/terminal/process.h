#pragma once

#include <sys/resource.h>

namespace bearings::terminal {

/// Raises the limit on open files as far as it may go. The usual 1,024 is less than a fleet.
inline void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace bearings::terminal
