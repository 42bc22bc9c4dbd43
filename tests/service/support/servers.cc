#include "tests/service/support/servers.h"

#include <gtest/gtest.h>
#include <httplib.h>

#include <csignal>
#include <regex>

#include "tests/service/support/site.h"

namespace bearings::testing {

ModelsFolder::ModelsFolder() { std::filesystem::copy(Site::Get() / "first.model", path() / "site.model"); }

Server::Server(const Words& flags, const ModelsFolder* models, int wanted_port)
    : process(kServer +
              Words{"serve", "--models", (models ? *models : own_models).path(), "--listen",
                    Loopback(wanted_port), "--http", Loopback(0), "--log-json"} +
              flags) {
  const std::regex serving(R"re("address":"(127.0.0.1:(\d+))","http":"([^"]+)")re");
  std::string log;
  std::smatch found;
  if (!Eventually([&] { return std::regex_search(log = process.err(), found, serving); })) {
    throw std::runtime_error("the server did not start: " + log);
  }
  address = found[1];
  port = std::stoi(found[2]);
  http = found[3];
}

Server::~Server() {
  if (stopped_) return;
  EXPECT_EQ(Stop(SIGTERM), 0) << process.err();
}

int Server::Stop(int signal) {
  stopped_ = true;
  process.Signal(signal);
  return process.Wait();
}

client::Link Server::Connect(const std::filesystem::path& credentials) const {
  return client::Link::Create(address, credentials).value();
}

Finished Server::Ask(const Words& words) const {
  return RunToEnd(kClient + words + Words{"--server", address});
}

HttpPage Server::Get(const std::string& path, const std::filesystem::path& credentials) const {
  httplib::Client client(http);
  if (!credentials.empty()) {
    std::string token;
    std::ifstream(credentials / "token") >> token;
    client.set_bearer_token_auth(token);
    client.set_ca_cert_path((credentials / "ca.pem").c_str());
  }
  const httplib::Result result = client.Get(path);
  return result ? HttpPage{result->status, result->body} : HttpPage{};
}

double Server::Metric(const std::string& name) const {
  const std::string page = Get("/metrics").body;
  const size_t line = page.find("\n" + name + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + name.size() + 2));
}

bool Server::EventuallyLogs(const std::string& text) const {
  return Eventually([&] { return process.err().find(text) != std::string::npos; });
}

Redis::Redis() {
  folder_.Write("password", std::string(kPassword) + "\n");
  Start();
}

void Redis::Start() {
  process_.emplace(Words{REDIS_SERVER, "--bind", "127.0.0.1", "--port", std::to_string(port_),
                         "--requirepass", kPassword, "--save", "", "--dir", folder_.path()});
  if (!Eventually([this] { return IsListening(port_); })) throw std::runtime_error("Redis did not start");
}

Words Redis::Flags() const {
  return {"--redis", "redis://" + Loopback(port_), "--redis-password-file", folder_.path() / "password"};
}

}  // namespace bearings::testing
