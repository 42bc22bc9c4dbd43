#pragma once

#include <functional>
#include <string_view>

namespace bearings {

struct TrainListener;

/// Calls body(0) to body(count - 1) on every core, in no particular order.
void ParallelFor(int count, const std::function<void(int)>& body);

/// The same, as a stage of training whose progress the listener hears.
void ParallelFor(std::string_view stage, const TrainListener& listener, int count,
                 const std::function<void(int)>& body);

}  // namespace bearings
