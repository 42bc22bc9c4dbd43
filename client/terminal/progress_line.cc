#include "client/terminal/progress_line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace bearings::terminal {

ProgressLine::ProgressLine() : terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressLine::Show(const std::string& text) {
  const auto now = std::chrono::steady_clock::now();
  if (!terminal_ || now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  shown_ = true;
  absl::FPrintF(stderr, "\r%s\x1b[K", text);
}

void ProgressLine::ShowBar(std::string_view label, int done, int total) {
  if (!terminal_) return;
  Show(absl::StrFormat("%-24s |%s| %d/%d", label, Bar(1.0 * done / std::max(total, 1), 30), done, total));
}

void ProgressLine::Print(const std::string& line) {
  Clear();
  absl::FPrintF(stderr, "%s\n", Printable(line));
}

void ProgressLine::Clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\x1b[K", stderr);
}

std::string Bar(double share, int width) {
  constexpr const char* kEighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  const int filled = std::lround(share * width * 8);
  std::string bar;
  for (int i = 0; i < width; ++i) bar += kEighths[std::clamp(filled - 8 * i, 0, 8)];
  return bar;
}

std::string Printable(std::string text) {
  std::ranges::replace_if(text, absl::ascii_iscntrl, '?');
  return text;
}

}  // namespace bearings::terminal
