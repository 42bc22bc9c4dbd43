#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tests/service/support/process.h"

namespace bearings::testing {

/// Breaks out of a script, an attribute or text, if a page lets it. It has no slash, so it can name a file.
inline constexpr char kMarkup[] = "<!--<script>'><img id=pwned src=x onerror=alert(1)>&amp;{{script}}";

/// Headless Chromium, driven through chromedriver. It can reach loopback and files, and nothing else.
/// An error throws, and so does a dialog that a page opens.
class Browser {
 public:
  Browser();
  ~Browser();

  void Open(const std::string& url);
  nlohmann::json Evaluate(const std::string& expression);
  /// Of the first element that a CSS selector finds.
  std::string Text(const std::string& selector);
  void Click(const std::string& selector);
  bool EventuallyShows(const std::string& selector, const std::string& text);
  /// Of the canvases under a selector, as drawn at the next frame.
  int CountPixels(const std::string& selector, int red, int green, int blue);
  /// Script errors, refused loads and breaches of the page's policy, since the last call.
  std::string Complaints();

 private:
  nlohmann::json Post(const std::string& path, const nlohmann::json& body);

  ScratchFolder profile_;
  int port_ = FreePort();
  Process driver_;
  std::string session_ = "/session";
};

}  // namespace bearings::testing
