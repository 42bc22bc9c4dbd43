#include "server/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace bearings::server {

struct Metrics::Families {
  prometheus::Registry registry;
  std::vector<prometheus::Counter*> events, states, faults;  ///< By the value of each enumeration.
  prometheus::Counter* dropped = nullptr;
  std::vector<prometheus::Histogram*> stages;
  prometheus::Histogram* time_to_localize = nullptr;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {
  using Buckets = prometheus::Histogram::BucketBoundaries;
  Families& all = *families_;

  auto& events = prometheus::BuildCounter()
                     .Name("bearings_events_total")
                     .Help("What has happened to sessions and calls.")
                     .Register(all.registry);
  for (const char* event : {"session_opened", "session_resumed", "session_expired", "call_refused",
                            "access_denied", "pose_lost", "pose_jumped", "recording_saved"}) {
    all.events.push_back(&events.Add({{"event", event}}));
  }

  auto& frames = prometheus::BuildCounter()
                     .Name("bearings_frames_total")
                     .Help("Frames by outcome: the answer's state, the frame's fault, or dropped.")
                     .Register(all.registry);
  for (int state = 0; state <= static_cast<int>(State::kUnknown); ++state) {
    all.states.push_back(&frames.Add({{"outcome", Name(static_cast<State>(state))}}));
  }
  all.faults.push_back(nullptr);
  for (int fault = 1; fault <= static_cast<int>(FrameFault::kOutOfOrder); ++fault) {
    all.faults.push_back(&frames.Add({{"outcome", Name(static_cast<FrameFault>(fault))}}));
  }
  all.dropped = &frames.Add({{"outcome", "dropped"}});

  auto& stages = prometheus::BuildHistogram()
                     .Name("bearings_stage_seconds")
                     .Help("The time that a frame spends in each stage.")
                     .Register(all.registry);
  const Buckets latencies = {5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 1};
  for (const char* stage : {"wait", "track", "search", "reply"}) {
    all.stages.push_back(&stages.Add({{"stage", stage}}, latencies));
  }

  all.time_to_localize = &prometheus::BuildHistogram()
                              .Name("bearings_time_to_localize_seconds")
                              .Help("From a robot's first frame without a pose to its next claim.")
                              .Register(all.registry)
                              .Add({}, Buckets{0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300});
}

Metrics::~Metrics() = default;

void Metrics::Count(Event event) { families_->events[static_cast<int>(event)]->Increment(); }

void Metrics::CountFrame(const Answer& answer) {
  if (answer.fault == FrameFault::kNone) {
    families_->states.at(static_cast<int>(answer.state))->Increment();
  } else {
    families_->faults.at(static_cast<int>(answer.fault))->Increment();
  }
}

void Metrics::CountDroppedFrame() { families_->dropped->Increment(); }

void Metrics::Observe(Stage stage, double seconds) {
  families_->stages[static_cast<int>(stage)]->Observe(seconds);
}

void Metrics::ObserveTimeToLocalize(double seconds) { families_->time_to_localize->Observe(seconds); }

std::string Metrics::Text(const std::vector<Gauge>& gauges) const {
  prometheus::Registry now;
  for (const Gauge& gauge : gauges) {
    auto& family = prometheus::BuildGauge().Name(gauge.name).Help(gauge.help).Register(now);
    family.Add({gauge.labels.begin(), gauge.labels.end()}).Set(gauge.value);
  }
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(families_->registry.Collect()) + serializer.Serialize(now.Collect());
}

}  // namespace bearings::server
