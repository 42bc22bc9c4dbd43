#include "core/map/parallel.h"

#include <oneapi/tbb/parallel_for.h>

#include <mutex>

#include "core/map/training.h"

namespace bearings {

void ParallelFor(int count, const std::function<void(int)>& body) { tbb::parallel_for(0, count, body); }

void ParallelFor(std::string_view stage, const TrainListener& listener, int count,
                 const std::function<void(int)>& body) {
  std::mutex mutex;
  int done = 0;
  ParallelFor(count, [&](int index) {
    body(index);
    const std::lock_guard lock(mutex);
    listener.progress(stage, ++done, count);
  });
}

}  // namespace bearings
