#pragma once

#include <chrono>

namespace bearings::server {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;

inline double ToSeconds(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

inline Clock::duration ToDuration(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace bearings::server
