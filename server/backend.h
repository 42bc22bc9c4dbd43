#pragma once

#include <atomic>

#include "server/byte_budget.h"
#include "server/fleet/regions.h"
#include "server/limits.h"

namespace bearings::server {

class Gatekeeper;
class Metrics;
class ModelFolder;
class ModelRegistry;
class RecordingFolder;
class SessionTable;

enum class Phase {
  kServing,
  kLeaving,   ///< Health says not serving and new calls are refused, but streams go on.
  kStopping,  ///< Sessions have been saved, and streams are ended.
};

/// What the gRPC and HTTP ports serve. Each part may be called from any thread, and outlives both ports.
struct Backend {
  const Limits& limits;
  const ModelRegistry& models;
  ModelFolder& model_folder;
  SessionTable& sessions;
  const Gatekeeper& gatekeeper;
  Metrics& metrics;
  RecordingFolder* recordings = nullptr;  ///< Null unless the operator has asked for frames to be stored.
  std::atomic<Phase> phase = Phase::kServing;
  ByteBudget waiting{limits.waiting_bytes};
  Regions regions;
};

}  // namespace bearings::server
