#pragma once

#include <deque>
#include <map>
#include <optional>

#include "server/clock.h"

namespace bearings::server {

/// A robot that is tracked is cheap to serve and costly to neglect. One that is lost is the opposite.
enum class Lane { kTracked, kLost };

/// Decides whose turn it is on one core. Within a lane jobs take turns in the order that they were
/// added. While both lanes have work, they share the core's time in a fixed ratio, so a crowd in either
/// cannot starve the other. It has no clock, and one thread uses it.
class Scheduler {
 public:
  /// Of the core's time, while both lanes have work.
  static constexpr double kTrackedShare = 0.8;

  /// Something that waits for a turn. It is in the scheduler at most once, and outlives its stay there.
  class Job {
   public:
    virtual void Run() = 0;

   protected:
    ~Job() = default;
  };

  struct Turn {
    Job* job = nullptr;
    Lane lane = Lane::kLost;
  };

  void Add(Job* job, Lane lane) { Queue(lane).push_back(job); }
  /// The job joins its lane at `due`.
  void AddLater(Job* job, Lane lane, Time due) { later_.emplace(due, Turn{job, lane}); }

  /// Takes out the job to run next, if any is due.
  std::optional<Turn> Next(Time now);
  /// Says how long the last turn took.
  void Charge(Lane lane, Clock::duration spent);

  int tracked_waiting() const { return static_cast<int>(tracked_.size()); }
  /// When Next will have something: Time::min() if it has already, Time::max() if nothing waits.
  Time NextDue() const;

 private:
  std::deque<Job*>& Queue(Lane lane) { return lane == Lane::kTracked ? tracked_ : lost_; }

  std::deque<Job*> tracked_, lost_;
  std::multimap<Time, Turn> later_;
  double owed_to_lost_s_ = 0;
};

/// A token bucket that holds one second's worth.
class RateLimit {
 public:
  explicit RateLimit(double per_s) : interval_(ToDuration(1 / per_s)) {}

  /// Takes a token, and says when it may be used: `now`, or later.
  Time Take(Time now) {
    empty_until_ = std::max(empty_until_ + interval_, now - std::chrono::seconds(1));
    return std::max(now, empty_until_);
  }

 private:
  Clock::duration interval_;
  Time empty_until_ = Time::min();
};

}  // namespace bearings::server
