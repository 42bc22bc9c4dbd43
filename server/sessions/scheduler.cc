#include "server/sessions/scheduler.h"

namespace bearings::server {

std::optional<Scheduler::Turn> Scheduler::Next(Time now) {
  while (!later_.empty() && later_.begin()->first <= now) {
    Add(later_.begin()->second.job, later_.begin()->second.lane);
    later_.erase(later_.begin());
  }
  if (tracked_.empty() && lost_.empty()) return std::nullopt;
  // Time that the other lane had no use for is not a debt.
  if (tracked_.empty() || lost_.empty()) owed_to_lost_s_ = 0;
  const Lane lane = tracked_.empty() || owed_to_lost_s_ > 0 ? Lane::kLost : Lane::kTracked;
  Job* const job = Queue(lane).front();
  Queue(lane).pop_front();
  return Turn{job, lane};
}

void Scheduler::Charge(Lane lane, Clock::duration spent) {
  owed_to_lost_s_ += ToSeconds(spent) * (lane == Lane::kTracked ? 1 - kTrackedShare : -kTrackedShare);
}

Time Scheduler::NextDue() const {
  if (!tracked_.empty() || !lost_.empty()) return Time::min();
  return later_.empty() ? Time::max() : later_.begin()->first;
}

}  // namespace bearings::server
