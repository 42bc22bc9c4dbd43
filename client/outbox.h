#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "client/robot.h"

namespace bearings::client {

/// A Capture that owns its bytes.
struct OutgoingFrame {
  uint64_t sequence = 0;
  Capture capture;  ///< Its image's two views are left empty; image() fills them in.
  std::string bytes, raw_encoding;

  explicit OutgoingFrame(const Capture& borrowed);
  ImageBytes image() const {
    return {bytes, raw_encoding, capture.image->raw_size, capture.image->raw_stride};
  }
};

/// Forget where the robot is, and perhaps start from a prior.
struct Restart {
  std::optional<Prior> prior;
};

using Outgoing = std::variant<OutgoingFrame, Restart, TurnOptions>;

/// What a robot has yet to send, and what it awaits an answer to. A command outlives a broken link, and a
/// frame does not. It has no thread or lock of its own.
class Outbox {
 public:
  /// One on the wire while the server works on the other. More would only wait there and grow stale.
  static constexpr size_t kMaxInFlight = 2;

  /// Returns the frame's sequence number.
  uint64_t Add(OutgoingFrame frame);
  /// Frames from before it are no longer sent, and their answers no longer count.
  void Add(const Restart& restart);
  void Add(const TurnOptions& turn);

  bool HasNext() const;
  Outgoing TakeNext();

  /// The start of the reply to a frame, with what only the robot knows. Nothing if it no longer counts.
  std::optional<Reply> Answered(uint64_t sequence);
  void CommandAnswered();
  void LinkLost();

 private:
  void DistrustPriorIfMoved(const Odometry& odometry);

  uint64_t next_sequence_ = 1, last_counted_ = 0;
  std::vector<OutgoingFrame> unsent_;
  std::deque<Reply> in_flight_;
  std::optional<Restart> restart_;
  std::optional<TurnOptions> turn_;
  std::optional<Outgoing> command_in_flight_;
  std::optional<Odometry> odometry_at_prior_;
};

}  // namespace bearings::client
