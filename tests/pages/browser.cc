#include "tests/pages/browser.h"

#include <absl/strings/str_format.h>
#include <httplib.h>

namespace bearings::testing {

using nlohmann::json;

Browser::Browser() : driver_({"/usr/bin/chromedriver", "--port=" + std::to_string(port_)}) {
  if (!Eventually([this] { return IsListening(port_); })) {
    throw std::runtime_error("chromedriver did not start (deploy/install-packages.sh browser): " +
                             driver_.err());
  }
  // The sandbox does not start as root or in a container. With a pipe, the browser ends when its driver does.
  const Words flags = {"--headless",
                       "--no-sandbox",
                       "--remote-debugging-pipe",
                       "--disable-gpu",
                       "--disable-dev-shm-usage",
                       "--no-proxy-server",
                       "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                       "--window-size=1280,900",
                       "--user-data-dir=" + profile_.path().string()};
  const json wanted = {{"acceptInsecureCerts", true},
                       {"goog:chromeOptions", {{"args", flags}}},
                       {"goog:loggingPrefs", {{"browser", "WARNING"}}}};
  session_ +=
      "/" + Post("", {{"capabilities", {{"alwaysMatch", wanted}}}}).at("sessionId").get<std::string>();
}

Browser::~Browser() { httplib::Client("127.0.0.1", port_).Delete(session_); }

json Browser::Post(const std::string& path, const json& body) {
  httplib::Client client("127.0.0.1", port_);
  client.set_read_timeout(120);
  const httplib::Result result = client.Post(session_ + path, body.dump(), "application/json");
  if (!result || result->status != 200)
    throw std::runtime_error(body.dump() + ": " + (result ? result->body : "no reply"));
  return json::parse(result->body).at("value");
}

void Browser::Open(const std::string& url) { Post("/url", {{"url", url}}); }

json Browser::Evaluate(const std::string& expression) {
  return Post("/execute/sync", {{"script", "return " + expression}, {"args", json::array()}});
}

std::string Browser::Text(const std::string& selector) {
  return Evaluate("document.querySelector(" + json(selector).dump() + ")?.textContent ?? ''");
}

void Browser::Click(const std::string& selector) {
  const std::string element = Post("/element", {{"using", "css selector"}, {"value", selector}}).front();
  Post("/element/" + element + "/click", json::object());
}

bool Browser::EventuallyShows(const std::string& selector, const std::string& text) {
  return Eventually([&] { return Text(selector).find(text) != std::string::npos; });
}

int Browser::CountPixels(const std::string& selector, int red, int green, int blue) {
  return Evaluate(absl::StrFormat(R"(new Promise(requestAnimationFrame).then(() => {
    let count = 0;
    for (const canvas of document.querySelectorAll(%s)) {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      const {data} = copy.getImageData(0, 0, canvas.width, canvas.height), wanted = [%d, %d, %d];
      for (let i = 0; i < data.length; i += 4) count += wanted.every((value, c) => Math.abs(data[i + c] - value) < 5);
    }
    return count;
  }))",
                                  json(selector).dump(), red, green, blue));
}

std::string Browser::Complaints() {
  std::string all;
  for (const json& entry : Post("/se/log", {{"type", "browser"}}))
    all += entry.at("message").get<std::string>() + "\n";
  return all;
}

}  // namespace bearings::testing
