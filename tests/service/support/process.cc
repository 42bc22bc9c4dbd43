#include "tests/service/support/process.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>

namespace bearings::testing {
namespace {

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

int NewSocket() {
  const int handle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (handle < 0) throw std::runtime_error("cannot make a socket");
  return handle;
}

sockaddr_in LoopbackAddress(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Process::Process(const Words& command, const Words& environment) {
  Words words = Words{"/usr/bin/env"} + environment + command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::filesystem::path out = folder_.path() / "out", err = folder_.path() / "err";
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + command.front());
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int out_file = creat(out.c_str(), 0600), err_file = creat(err.c_str(), 0600);
  if (out_file < 0 || err_file < 0) _exit(127);
  dup2(out_file, STDOUT_FILENO);
  dup2(err_file, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  execv(arguments.front(), arguments.data());
  _exit(127);
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) const {
  if (!exit_code_) kill(id_, signal);
}

int Process::Wait() {
  if (int status = 0; !exit_code_ && waitpid(id_, &status, 0) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_code_.value_or(-1);
}

std::string Process::out() const { return Contents(folder_.path() / "out"); }

std::string Process::err() const { return Contents(folder_.path() / "err"); }

double Process::ResidentMegabytes() const {
  double total_pages = 0, resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize() / 1e6;
}

Finished RunToEnd(const Words& command, const Words& environment) {
  Process process(command, environment);
  return {process.Wait(), process.out(), process.err()};
}

bool Eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(40);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

std::pair<int, int> ListenOnAnyPort() {
  const int listener = NewSocket();
  sockaddr_in address = LoopbackAddress(0);
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener, any, size) != 0 || listen(listener, 64) != 0 || getsockname(listener, any, &size) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  return {listener, ntohs(address.sin_port)};
}

int FreePort() {
  const auto [listener, port] = ListenOnAnyPort();
  close(listener);
  return port;
}

int ConnectTo(int port) {
  const int link = NewSocket();
  const sockaddr_in address = LoopbackAddress(port);
  if (connect(link, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return link;
  close(link);
  return -1;
}

bool IsListening(int port) {
  const int link = ConnectTo(port);
  return link >= 0 && close(link) == 0;
}

}  // namespace bearings::testing
