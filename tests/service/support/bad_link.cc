#include "tests/service/support/bad_link.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <vector>

#include "tests/service/support/process.h"

namespace bearings::testing {
namespace {

using Clock = std::chrono::steady_clock;

/// One direction of one connection.
struct Pipe {
  int from, to;
  bool up;
  bool ended = false;
  std::deque<std::pair<Clock::time_point, std::string>> waiting;  ///< An empty piece is the end.

  size_t Receive(std::chrono::milliseconds delay) {
    char buffer[1 << 16];
    const ssize_t count = ended ? -1 : recv(from, buffer, sizeof buffer, MSG_DONTWAIT);
    if (ended || (count < 0 && errno == EAGAIN)) return 0;
    ended = count <= 0;
    waiting.emplace_back(Clock::now() + delay, std::string(buffer, ended ? 0 : count));
    return waiting.back().second.size();
  }

  void Deliver() {
    for (; !waiting.empty() && waiting.front().first <= Clock::now(); waiting.pop_front()) {
      const std::string& piece = waiting.front().second;
      if (piece.empty() || send(to, piece.data(), piece.size(), MSG_NOSIGNAL) < 0) shutdown(to, SHUT_WR);
    }
  }
};

}  // namespace

BadLink::BadLink(int target_port) : target_port(target_port) {
  const auto [listener, port] = ListenOnAnyPort();
  listener_ = listener;
  address_ = Loopback(port);
  fcntl(listener_, F_SETFL, O_NONBLOCK);
  thread_ = std::jthread([this](const std::stop_token& stop) { Relay(stop); });
}

BadLink::~BadLink() {
  thread_ = {};
  close(listener_);
}

void BadLink::Relay(const std::stop_token& stop) {
  std::vector<Pipe> pipes;
  for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (stalled) continue;
    if (const int robot = accept(listener_, nullptr, nullptr); robot >= 0) {
      const int server = ConnectTo(target_port);
      pipes.insert(pipes.end(), {{robot, server, true}, {server, robot, false}});
    }
    for (Pipe& pipe : pipes) {
      bytes_up += pipe.up * pipe.Receive(std::chrono::milliseconds(delay_ms));
      pipe.Deliver();
    }
  }
  for (const Pipe& pipe : pipes) close(pipe.from);
}

}  // namespace bearings::testing
