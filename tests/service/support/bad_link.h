#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

namespace bearings::testing {

/// Bad Wi-Fi: a relay between two loopback ports that can delay or hold back what it carries.
class BadLink {
 public:
  explicit BadLink(int target_port);
  ~BadLink();

  const std::string& address() const { return address_; }

  std::atomic<int> target_port;       ///< For new connections.
  std::atomic<int> delay_ms = 0;      ///< Each way.
  std::atomic<bool> stalled = false;  ///< Nothing passes, not even a goodbye, until this is cleared.
  std::atomic<int64_t> bytes_up = 0;

 private:
  void Relay(const std::stop_token& stop);

  int listener_;
  std::string address_;
  std::jthread thread_;
};

}  // namespace bearings::testing
