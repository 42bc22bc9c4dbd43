#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/belief/localizer.h"
#include "server/clock.h"

namespace bearings::server {

class Metrics;

/// The changes that are worth a recording.
enum class Change { kNone, kLost, kJumped };

/// Logs and counts what changes from one of a session's answers to the next, so that yesterday's lost
/// robot can be explained. A steady robot costs two comparisons a frame.
class Journal {
 public:
  Journal(std::string session_id, std::string robot_id, const Answer& first, Metrics& metrics);

  Change Note(const Frame& frame, const Answer& answer, Time now);
  void NoteCommand(const char* name, const Answer& answer);

 private:
  void Write(const char* event, const Frame& frame, const Answer& answer) const;

  std::string session_id_, robot_id_;
  Metrics& metrics_;
  State state_;
  uint32_t jumps_;
  bool misaligned_ = false;
  std::optional<Time> searching_since_;
};

}  // namespace bearings::server
