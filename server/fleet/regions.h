#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/belief/answer.h"
#include "server/clock.h"

namespace bearings {
class Model;
}

namespace bearings::server {

/// A square of the floor, and how well the fleet's frames have lately fitted the map there.
struct RegionFit {
  double x = 0, y = 0, side = 0;  ///< Its centre and size.
  double misfit = 0;              ///< The median of its last few visits; see Answer::misfit.
  int visits = 0;
  bool poor = false;
};

/// Finds where a site no longer looks as it was surveyed. Each version of a model starts afresh, since it
/// may hold the survey that was called for. Any thread may call it.
class Regions {
 public:
  using Cell = std::pair<int64_t, int64_t>;

  /// Beyond this many, over all models, visits to new ones are not counted until some are forgotten.
  static constexpr size_t kMostRegions = 100'000;

  /// Never waits: while another thread is here, the visit goes uncounted.
  void Add(const std::string& version, Cell cell, double misfit, Time now);
  /// Those with enough visits to judge by.
  std::vector<RegionFit> Of(const Model& model) const;
  /// Forgets the regions that nobody has visited for a week.
  void Expire(Time now);

 private:
  struct Record {
    std::vector<float> misfits;  ///< Of the last few visits, the newest last.
    Time last;
  };

  mutable std::mutex mutex_;
  std::map<std::string, std::map<Cell, Record>> by_version_;
  size_t count_ = 0;
};

/// One robot's way through the regions. A visit counts once, when it ends, so a robot that lingers has no
/// more say than one that drives through, and most frames touch nothing that is shared.
class RegionVisitor {
 public:
  void Note(const Answer& answer, const Model& model, Time now, Regions& regions);

 private:
  std::string version_;
  Regions::Cell cell_;
  std::vector<float> misfits_;
};

}  // namespace bearings::server
