#pragma once

#include <memory>

#include "server/backend.h"

namespace grpc {
class Service;
}

// The services that are seldom called. They block, on gRPC's own threads and never on a worker's.
namespace bearings::server {

std::unique_ptr<grpc::Service> MakeModelService(Backend& backend);
std::unique_ptr<grpc::Service> MakeFleetService(Backend& backend);

/// grpc.health.v1, open to all. gRPC's own would start threads that poll every socket, and those would
/// then hand each frame over to a worker.
std::unique_ptr<grpc::Service> MakeHealthService(const Backend& backend);

}  // namespace bearings::server
