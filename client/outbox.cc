#include "client/outbox.h"

#include <utility>

namespace bearings::client {
namespace {

/// A robot that has driven this far is no longer at its dock.
constexpr double kDockRadius = 0.25;

int SourceOf(const Capture& capture) { return capture.image ? capture.camera : -1; }

}  // namespace

OutgoingFrame::OutgoingFrame(const Capture& borrowed) : capture(borrowed) {
  if (!capture.image) return;
  bytes = std::exchange(capture.image->bytes, {});
  raw_encoding = std::exchange(capture.image->raw_encoding, {});
}

uint64_t Outbox::Add(OutgoingFrame frame) {
  if (frame.capture.odometry) DistrustPriorIfMoved(*frame.capture.odometry);
  std::erase_if(unsent_, [&](const OutgoingFrame& old) {
    return !old.capture.image || SourceOf(old.capture) == SourceOf(frame.capture);
  });
  frame.sequence = next_sequence_++;
  unsent_.push_back(std::move(frame));
  return unsent_.back().sequence;
}

void Outbox::DistrustPriorIfMoved(const Odometry& odometry) {
  if (!odometry_at_prior_) odometry_at_prior_ = odometry;
  const bool near = odometry.epoch == odometry_at_prior_->epoch &&
                    Distance(odometry.odom_from_robot, odometry_at_prior_->odom_from_robot) < kDockRadius;
  if (!near && restart_ && restart_->prior) restart_->prior->trusted = false;
}

void Outbox::Add(const Restart& restart) {
  restart_ = restart;
  odometry_at_prior_.reset();
  unsent_.clear();
  last_counted_ = next_sequence_ - 1;
}

void Outbox::Add(const TurnOptions& turn) { turn_ = turn; }

bool Outbox::HasNext() const {
  if (restart_ || turn_) return !command_in_flight_;
  return !unsent_.empty() && in_flight_.size() < kMaxInFlight;
}

Outgoing Outbox::TakeNext() {
  if (restart_) return command_in_flight_.emplace(*std::exchange(restart_, std::nullopt));
  if (turn_) return command_in_flight_.emplace(*std::exchange(turn_, std::nullopt));
  OutgoingFrame frame = std::move(unsent_.front());
  unsent_.erase(unsent_.begin());
  in_flight_.push_back({frame.sequence, frame.capture.time_s, frame.capture.odometry});
  return frame;
}

std::optional<Reply> Outbox::Answered(uint64_t sequence) {
  std::optional<Reply> reply;
  for (; !in_flight_.empty() && in_flight_.front().sequence <= sequence; in_flight_.pop_front()) {
    if (in_flight_.front().sequence == sequence && sequence > last_counted_) reply = in_flight_.front();
  }
  if (reply) reply->dropped = sequence - std::exchange(last_counted_, sequence) - 1;
  return reply;
}

void Outbox::CommandAnswered() { command_in_flight_.reset(); }

void Outbox::LinkLost() {
  in_flight_.clear();
  const std::optional<Outgoing> command = std::exchange(command_in_flight_, std::nullopt);
  if (!command) return;
  if (const auto* restart = std::get_if<Restart>(&*command); restart && !restart_) restart_ = *restart;
  if (const auto* turn = std::get_if<TurnOptions>(&*command); turn && !turn_) turn_ = *turn;
}

}  // namespace bearings::client
