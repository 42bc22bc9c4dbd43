#include "client/cli/output.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <google/protobuf/util/json_util.h>

#include "bearings/v1/answer.pb.h"
#include "client/terminal/progress_line.h"
#include "core/formats/pose.h"

namespace bearings::cli {
namespace {

/// Counts UTF-8 characters.
size_t Width(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void PrintJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = options.always_print_primitive_fields = options.preserve_proto_field_names = true;
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json, options).ok()) absl::PrintF("%s", json);
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += row[i] + std::string(widths[i] - Width(row[i]) + 2, ' ');
    absl::StripTrailingAsciiWhitespace(&line);
    absl::PrintF("%s\n", terminal::Printable(line));
  }
}

std::string AdviceText(const v1::Answer& answer) {
  const v1::Advice& advice = answer.advice();
  if (advice.action() == v1::ACTION_MOVE) return "move elsewhere";
  if (advice.action() != v1::ACTION_ROTATE) return "";
  return absl::StrFormat("turn %s %.0f°", advice.turn_rad() > 0 ? "left" : "right",
                         std::abs(Degrees(advice.turn_rad())));
}

}  // namespace bearings::cli
