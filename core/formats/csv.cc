#include "core/formats/csv.h"

#include <absl/cleanup/cleanup.h>
#include <csv.h>

#include <algorithm>

#include "core/formats/status.h"

namespace bearings {
namespace {

struct Reader {
  absl::FunctionRef<absl::Status(const CsvRow&)> visit;
  CsvRow row;
  int line = 1;
  absl::Status status;
};

void OnCell(void* bytes, size_t size, void* reader) {
  static_cast<Reader*>(reader)->row.cells.emplace_back(std::string_view(static_cast<char*>(bytes), size));
}

void OnRowEnd(int, void* data) {
  Reader& reader = *static_cast<Reader*>(data);
  std::vector<std::string>& cells = reader.row.cells;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (!cells.empty()) reader.status = WithContext(reader.visit(reader.row), std::to_string(reader.row.line));
  cells.clear();
  reader.row.line = reader.line + 1;
}

}  // namespace

absl::Status ForEachCsvRow(std::string_view text, char delimiter, int first_line,
                           absl::FunctionRef<absl::Status(const CsvRow&)> visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const absl::Cleanup freer = [&parser] { csv_free(&parser); };
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, 1 << 16);  // It grows a cell by this much at a time.
  Reader reader{.visit = visit, .row = {.line = first_line}};
  const auto bad_quote = [&] {
    return Invalid("%d: a quotation mark is misplaced or unclosed", reader.row.line);
  };

  // One line at a time, since libcsv does not count them.
  for (; !text.empty(); ++reader.line) {
    size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (text.substr(size - 1, 2) == "\r\n") ++size;
    if (reader.line >= first_line &&
        csv_parse(&parser, text.data(), size, OnCell, OnRowEnd, &reader) != size) {
      return bad_quote();
    }
    RETURN_IF_ERROR(reader.status);
    text.remove_prefix(size);
  }
  return csv_fini(&parser, OnCell, OnRowEnd, &reader) == 0 ? reader.status : bad_quote();
}

std::string CsvCell(std::string_view text) {
  if (text.find_first_of(",\"\r\n\t ") == std::string_view::npos) return std::string(text);
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

}  // namespace bearings
