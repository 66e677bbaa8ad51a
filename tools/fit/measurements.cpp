#include "fit/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/parse.hpp"
#include "input/csv_records.hpp"
#include "input/text_file.hpp"

namespace fabricsim::fit {
namespace {

constexpr Count largest_table = Count{64} << 20;

}  // namespace

const std::string& Row::text(const std::string& column) const {
  const auto found = cells.find(column);
  if (found == cells.end()) {
    throw InputError(location, column, "is empty or missing; give it");
  }
  return found->second;
}

double Row::positive_number(const std::string& column) const {
  try {
    const double number = parse_number(text(column));
    if (number <= 0) {
      throw InputError("must be above zero");
    }
    return number;
  } catch (const InputError& error) {
    throw InputError(location, column, error.problem());
  }
}

std::vector<Row> parse_rows(std::string_view csv, const std::string& file) {
  std::vector<Row> rows;
  std::vector<std::string> header;
  read_csv(csv, ',', file, [&](const CsvRecord& record) {
    const Location location{file, record.line};
    const std::vector<std::string>& cells = record.cells;
    if (header.empty()) {
      header = cells;
      return;
    }
    if (cells.size() != header.size()) {
      throw InputError(location, "", fmt::format("has {} cells, but the header has {}", cells.size(), header.size()));
    }
    Row& row = rows.emplace_back(Row{location});
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].empty()) {
        row.cells[header[column]] = cells[column];
      }
    }
  });
  if (rows.empty()) {
    throw InputError({file}, "", "has no measurements; it needs a header and at least one row");
  }
  return rows;
}

std::vector<Row> read_rows(const std::filesystem::path& directory, TableName table) {
  const std::filesystem::path file = directory / fmt::format("{}.csv", name_of(table));
  return parse_rows(read_text_file(file, largest_table), file.string());
}

bool is_from(const Row& row, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return name == row.source() || name == row.gpu(); });
}

void check_names(const std::vector<Row>& rows, const std::vector<std::string>& names) {
  std::set<std::string> known;
  for (const Row& row : rows) {
    known.insert({row.source(), row.gpu()});
  }
  for (const std::string& name : names) {
    if (!known.contains(name)) {
      throw InputError(in_quotes(name) + " is no source or GPU of these rows; " +
                       suggestion(name, {known.begin(), known.end()}));
    }
  }
}

std::vector<Row> sample(const std::vector<Row>& rows, std::size_t count) {
  std::map<std::pair<std::string, std::string>, std::vector<const Row*>> groups;
  for (const Row& row : rows) {
    groups[{row.source(), row.gpu()}].push_back(&row);
  }
  std::vector<Row> chosen;
  for (const auto& [name, group] : groups) {
    const std::size_t kept = std::min(count, group.size());
    for (std::size_t index = 0; index < kept; ++index) {
      chosen.push_back(*group[(2 * index + 1) * group.size() / (2 * kept)]);
    }
  }
  return chosen;
}

}  // namespace fabricsim::fit
