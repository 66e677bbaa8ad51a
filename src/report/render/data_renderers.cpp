#include "report/render/data_renderers.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace fabricsim {
namespace {

using Cells = std::map<std::string, std::string>;

std::string dumped(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",\"\r\n") == std::string::npos) {
    return text;
  }
  std::string escaped = "\"";
  for (const char letter : text) {
    escaped.append(letter == '"' ? 2 : 1, letter);
  }
  return escaped + '"';
}

std::string csv_cell(const Json& value) {
  if (value.is_string()) {
    return csv_text(value.get<std::string>());
  }
  if (value.is_array()) {
    return csv_text(dumped(value));
  }
  return value.is_null() ? "" : dumped(value);
}

void flatten(const Json& value, const std::string& name, std::vector<std::string>& columns, Cells& cells) {
  if (value.is_object()) {
    for (const auto& [key, inner] : value.items()) {
      flatten(inner, name.empty() ? key : join({name, key}, "."), columns, cells);
    }
    return;
  }
  if (value.is_array() && value.size() == 2 &&
      (name.find("_range_") != std::string::npos || name.ends_with("_range"))) {
    flatten(Json{{"low", value[0]}, {"high", value[1]}}, name, columns, cells);
    return;
  }
  if (std::find(columns.begin(), columns.end(), name) == columns.end()) {
    columns.push_back(name);
  }
  cells[name] = csv_cell(value);
}

}  // namespace

std::string render_json(const Report& report) { return dumped(report.json, 2) + "\n"; }

std::string render_csv(const Report& report) {
  const Json records = report.json.value("results", report.json.value("tasks", Json::array({report.json})));
  std::vector<std::string> columns;
  std::vector<Cells> rows;
  for (const Json& record : records) {
    flatten(record, "", columns, rows.emplace_back());
  }
  std::vector<std::string> line;
  std::transform(columns.begin(), columns.end(), std::back_inserter(line), csv_text);
  std::string text = join(line, ",") + "\n";
  for (Cells& row : rows) {
    std::transform(columns.begin(), columns.end(), line.begin(),
                   [&](const std::string& column) { return row[column]; });
    text += join(line, ",") + "\n";
  }
  return text;
}

}  // namespace fabricsim
