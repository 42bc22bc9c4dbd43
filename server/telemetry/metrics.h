#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/belief/answer.h"

namespace bearings::server {

enum class Stage {
  kWait,    ///< From a frame's arrival to its turn.
  kTrack,   ///< Decoding and answering a frame that needed no search of the whole map.
  kSearch,  ///< The same, for one that did.
  kReply,   ///< Handing the answer to the network.
};

/// Things that are only counted.
enum class Event {
  kSessionOpened,
  kSessionResumed,
  kSessionExpired,
  kCallRefused,
  kAccessDenied,
  kPoseLost,
  kPoseJumped,
  kRecordingSaved,
};

/// A figure that is read when it is asked for, rather than kept up to date.
struct Gauge {
  std::string name, help;
  std::vector<std::pair<std::string, std::string>> labels;
  double value = 0;
};

/// The server's counters and histograms. Any thread may call it.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void Count(Event event);
  /// Under its fault if it has one, or else under its state.
  void CountFrame(const Answer& answer);
  void CountDroppedFrame();
  void Observe(Stage stage, double seconds);
  void ObserveTimeToLocalize(double seconds);

  /// Everything, with `gauges`, in Prometheus's text format.
  std::string Text(const std::vector<Gauge>& gauges) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace bearings::server
