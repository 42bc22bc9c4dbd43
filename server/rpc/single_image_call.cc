#include "server/rpc/conversation.h"
#include "server/rpc/edge.h"
#include "server/rpc/robot_service.h"
#include "server/rpc/worker.h"

namespace bearings::server {
namespace {

/// On each core: a fraction of a second's work.
constexpr int kMaxWaiting = 256;

/// One Locate call. It takes its turn with the lost robots.
class SingleImageCall final : public Call {
 public:
  explicit SingleImageCall(Worker& worker) : worker_(worker) {
    worker.service.RequestLocate(&context_, &request_, &writer_, worker.queue(), worker.queue(),
                                 &on_accepted_);
  }

  void Run() override {
    --worker_.waiting_single_images;
    v1::LocateResponse response;
    const absl::Status status = Locate(worker_.backend, request_, &response);
    if (!status.ok()) return Refuse(status);
    Release();
    writer_.Finish(response, grpc::Status::OK, &on_finished_);
  }

 private:
  void OnAccepted(bool ok) {
    if (!ok) return worker_.Retire(this);
    AwaitSingleImage(worker_);
    const absl::Status admitted = Admit(worker_.backend, context_, Role::kRobot).status();
    if (!admitted.ok()) return Refuse(admitted);
    if (worker_.waiting_single_images >= kMaxWaiting) {
      return Refuse(absl::ResourceExhaustedError("the server is overloaded: too many images are waiting"));
    }
    absl::StatusOr<ByteBudget::Share> share = worker_.backend.waiting.Take(request_.ByteSizeLong());
    if (!share.ok()) return Refuse(share.status());
    share_ = *std::move(share);
    ++worker_.waiting_single_images;
    worker_.scheduler.Add(this, Lane::kLost);
  }

  void Refuse(const absl::Status& status) {
    Release();
    writer_.FinishWithError(Conclude(worker_.backend, context_, status), &on_finished_);
  }

  /// A caller that is slow to read its answer holds no image meanwhile.
  void Release() {
    v1::LocateRequest().Swap(&request_);
    share_.reset();
  }

  Worker& worker_;
  grpc::ServerContext context_;
  v1::LocateRequest request_;
  ByteBudget::Share share_;
  grpc::ServerAsyncResponseWriter<v1::LocateResponse> writer_{&context_};
  Completion on_accepted_ = [this](bool ok) { OnAccepted(ok); };
  Completion on_finished_ = [this](bool /*ok*/) { worker_.Retire(this); };
};

}  // namespace

void AwaitSingleImage(Worker& worker) { worker.Adopt(std::make_unique<SingleImageCall>(worker)); }

}  // namespace bearings::server
