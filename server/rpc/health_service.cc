#include <absl/cleanup/cleanup.h>

#include <thread>

#include "grpc/health/v1/health.grpc.pb.h"
#include "server/rpc/operator_services.h"

namespace bearings::server {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

/// Each holds a thread, and anyone may watch.
constexpr int kMaxWatchers = 16;
constexpr auto kWatchInterval = std::chrono::milliseconds(100);

class HealthService final : public grpc::health::v1::Health::Service {
 public:
  explicit HealthService(const Backend& backend) : backend_(backend) {}

  grpc::Status Check(grpc::ServerContext* /*context*/, const HealthCheckRequest* request,
                     HealthCheckResponse* response) override {
    *response = StatusOf(request->service());
    if (response->status() != HealthCheckResponse::SERVICE_UNKNOWN) return grpc::Status::OK;
    return {grpc::StatusCode::NOT_FOUND, "there is no such service"};
  }

  grpc::Status Watch(grpc::ServerContext* context, const HealthCheckRequest* request,
                     grpc::ServerWriter<HealthCheckResponse>* writer) override {
    const absl::Cleanup leave = [this] { --watchers_; };
    if (++watchers_ > kMaxWatchers) return {grpc::StatusCode::RESOURCE_EXHAUSTED, "too many watchers"};
    for (HealthCheckResponse told; !context->IsCancelled(); std::this_thread::sleep_for(kWatchInterval)) {
      const bool stopping = backend_.phase == Phase::kStopping;
      if (const HealthCheckResponse now = StatusOf(request->service()); now.status() != told.status()) {
        writer->Write(told = now);
      }
      if (stopping) break;
    }
    return grpc::Status::OK;
  }

 private:
  HealthCheckResponse StatusOf(const std::string& service) const {
    HealthCheckResponse response;
    if (!service.empty() && service != "bearings.v1.LocalizationService" &&
        service != "bearings.v1.ModelService" && service != "bearings.v1.FleetService") {
      response.set_status(HealthCheckResponse::SERVICE_UNKNOWN);
    } else {
      response.set_status(backend_.phase == Phase::kServing ? HealthCheckResponse::SERVING
                                                            : HealthCheckResponse::NOT_SERVING);
    }
    return response;
  }

  const Backend& backend_;
  std::atomic<int> watchers_ = 0;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeHealthService(const Backend& backend) {
  return std::make_unique<HealthService>(backend);
}

}  // namespace bearings::server
