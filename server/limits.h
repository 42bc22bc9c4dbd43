#pragma once

#include <cstddef>
#include <cstdint>

#include "core/belief/options.h"
#include "core/image/decode.h"

namespace bearings::server {

/// What the operator allows. docs/operations.md says what happens beyond each.
struct Limits {
  size_t frame_bytes = kMaxImageBytes;
  int64_t frame_pixels = kMaxImagePixels;
  double frames_per_s = 2000;  ///< For each session. High enough not to slow a replay.
  int sessions = 20'000;
  int sessions_per_identity = 1000;
  double idle_s = 300;  ///< How long a session without a stream waits to be resumed.
  size_t model_bytes = size_t{4} << 30;
  size_t waiting_bytes = size_t{1} << 30;  ///< Of all requests that wait for their turn.
  double confidence_floor = kDefaultRequiredConfidence;
};

}  // namespace bearings::server
