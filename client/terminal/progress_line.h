#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace bearings::terminal {

/// A line on standard error that is rewritten in place. Where that is not a terminal, it stays silent.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { Clear(); }

  /// At most ten times a second; other calls do nothing.
  void Show(const std::string& text);
  void ShowBar(std::string_view label, int done, int total);
  /// A line that stays, terminal or not.
  void Print(const std::string& line);
  void Clear();

 private:
  bool terminal_, shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

/// `share` of `width` characters filled, to an eighth of one.
std::string Bar(double share, int width);

/// The text with each control character replaced, so that it cannot drive a terminal.
std::string Printable(std::string text);

}  // namespace bearings::terminal
