#include "input/requests/trace_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/csv_records.hpp"
#include "input/plain_text.hpp"

namespace fabricsim {
namespace {

using ColumnNames = std::initializer_list<std::string_view>;

/// "Request tokens" is `requesttokens`.
std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return letters;
}

/// The names that come first win.
std::optional<std::size_t> column_among(const std::vector<std::string>& header, ColumnNames names,
                                        std::string_view ending = "") {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(header, std::string(name).append(ending), letters_of);
    if (found != header.end()) {
      return found - header.begin();
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> arrival_column(TraceColumns& columns) {
  const ColumnNames names{"timestamp", "arrival",  "arrivaltime", "arrivedat",
                          "time",      "datetime", "starttime",   "createdat"};
  constexpr std::array<std::pair<std::string_view, double>, 7> units{
      {{"", 0}, {"s", 1}, {"sec", 1}, {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}};
  for (const auto& [ending, unit] : units) {
    if (const auto column = column_among(columns.names, names, ending)) {
      columns.unit = unit > 0 ? std::optional(Seconds(unit)) : std::nullopt;
      return column;
    }
  }
  return std::nullopt;
}

bool is_preamble(std::string_view line) { return line.empty() || line.starts_with('#') || letters_of(line) == "sep"; }

}  // namespace

TraceColumns trace_columns(std::string_view text, const std::string& file) {
  LineReader lines(text);
  std::optional<std::string_view> line = lines.next();
  while (line && is_preamble(trimmed(*line))) {
    line = lines.next();
  }
  if (!line) {
    throw InputError({file}, "",
                     "the trace is empty; it needs a header such as arrival,input,output, and a row for each request");
  }
  const std::string_view header = *line;
  TraceColumns columns{
      .separator =
          std::ranges::max(std::string_view(",;\t|"), {}, [&](char mark) { return std::ranges::count(header, mark); }),
      .line = lines.number(),
      .rest = text.substr(std::min(text.size() - 1, text.find('\n', header.data() - text.data())) + 1)};
  read_csv(std::string(columns.line - 1, '\n').append(header), columns.separator, file,
           [&](const CsvRecord& record) { columns.names = record.cells; });
  const auto required = [&](std::optional<std::size_t> column, const char* what, const char* name) {
    if (!column) {
      throw InputError({file, columns.line}, "",
                       fmt::format("the header {} has no column of {}; name one {}", in_quotes(header), what, name));
    }
    return *column;
  };
  columns.arrival = required(arrival_column(columns), "arrivals", "arrival or timestamp");
  columns.input = required(
      column_among(columns.names, {"contexttokens", "requesttokens", "inputtokens", "prompttokens", "numprefilltokens",
                                   "inputlength", "inputlen", "promptlen", "isl", "input"}),
      "input tokens", "input, ContextTokens or Request tokens");
  columns.output =
      required(column_among(columns.names, {"generatedtokens", "responsetokens", "outputtokens", "completiontokens",
                                            "numdecodetokens", "outputlength", "outputlen", "osl", "output"}),
               "output tokens", "output, GeneratedTokens or Response tokens");
  return columns;
}

}  // namespace fabricsim
