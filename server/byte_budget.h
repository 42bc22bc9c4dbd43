#pragma once

#include <absl/status/statusor.h>
#include <absl/strings/str_format.h>

#include <atomic>
#include <cstddef>
#include <memory>

namespace bearings::server {

/// Bounds the bytes of all requests that wait for their turn. Any thread may call it.
class ByteBudget {
 public:
  struct GiveBack {
    size_t bytes;
    void operator()(ByteBudget* budget) const { budget->used_ -= bytes; }
  };
  /// Holds its bytes until it is destroyed, which must be before the budget is.
  using Share = std::unique_ptr<ByteBudget, GiveBack>;

  /// Larger requests leave a quarter of the budget free, so that they cannot shut out usual frames.
  static constexpr size_t kUsualBytes = 1 << 20;

  explicit ByteBudget(size_t limit) : limit_(limit) {}

  absl::StatusOr<Share> Take(size_t bytes) {
    const size_t most = bytes > kUsualBytes ? limit_ - limit_ / 4 : limit_;
    size_t used = used_;
    while (used + bytes <= most) {
      if (used_.compare_exchange_weak(used, used + bytes)) return Share(this, {bytes});
    }
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the server has no room for a request of %d bytes: %d are waiting, and --max-waiting-bytes is %d",
        bytes, used, limit_));
  }

 private:
  const size_t limit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace bearings::server
