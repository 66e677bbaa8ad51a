#include "input/csv_records.hpp"

#include <csv.h>

#include <memory>

#include "core/error.hpp"
#include "input/plain_text.hpp"

namespace fabricsim {
namespace csv_records {
namespace {

struct Pending {
  CsvRecord record;
  bool is_whole = false;
};

void add_cell(void* text, std::size_t size, void* pending) {
  static_cast<Pending*>(pending)->record.cells.emplace_back(std::string_view(static_cast<const char*>(text), size));
}

void end_record(int /*terminator*/, void* pending) { static_cast<Pending*>(pending)->is_whole = true; }

}  // namespace
}  // namespace csv_records

void read_csv(std::string_view text, char separator, const std::string& file,
              const std::function<void(const CsvRecord&)>& visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_records::Pending pending;
  const auto parse = [&](std::string_view piece) {
    return csv_parse(&parser, piece.data(), piece.size(), csv_records::add_cell, csv_records::end_record, &pending) ==
           piece.size();
  };
  // A line at a time, so that records know their lines and no exception passes through the C library.
  for (LineReader lines(text); const std::optional<std::string_view> line = lines.next();) {
    if (pending.record.line == 0 && line->find_first_not_of(" \t\r") == std::string_view::npos) {
      continue;
    }
    if (pending.record.line == 0) {
      pending.record.line = lines.number();
    }
    if (!parse(*line) || !parse("\n")) {
      throw InputError({file, lines.number()}, "",
                       "has a stray quote; quote the whole cell, and double those inside it");
    }
    if (pending.is_whole) {
      visit(pending.record);
      pending = {};
    }
  }
  if (pending.record.line != 0) {
    throw InputError({file, pending.record.line}, "", "opens a quote that is never closed; close it");
  }
}

}  // namespace fabricsim
