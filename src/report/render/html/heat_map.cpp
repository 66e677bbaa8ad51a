#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "report/render/html/drawings.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/scale.hpp"

namespace fabricsim::html {
namespace {

chart::Interval cell_range(const chart::HeatMap& map) {
  chart::Interval range{std::numeric_limits<double>::max(), 0};
  for (const std::vector<chart::Cell>& row : map.cells) {
    for (const chart::Cell& cell : row) {
      if (cell.value) {
        range = {std::min(range.start, *cell.value), std::max(range.end, *cell.value)};
      }
    }
  }
  return range;
}

std::string heat_cell(const chart::Cell& cell, chart::Interval range) {
  std::string shade = R"(class="none")";
  if (cell.value) {
    const double depth = range.end > range.start ? (*cell.value - range.start) / (range.end - range.start) : 0.5;
    shade = fmt::format(R"(class="mark" style="--depth:{:.2f}")", depth);
  }
  return fmt::format(R"(<td {} title="{}">{}</td>)", shade, escaped(cell.tip), escaped(cell.text));
}

}  // namespace

std::string drawing(const chart::HeatMap& map, std::string_view name) {
  const chart::Interval range = cell_range(map);
  std::string table = fmt::format(R"(<table class="heat" aria-label="{}"><tr><th></th><th colspan="{}">{}</th></tr>)",
                                  escaped(name), map.columns.categories.size(), escaped(map.columns.label));
  table += "<tr><th>" + join(split(escaped(map.rows.label), '.'), ".<wbr>") + "</th>";
  for (const std::string& column : map.columns.categories) {
    table += R"(<th scope="col">)" + escaped(column) + "</th>";
  }
  table += "</tr>";
  for (std::size_t row = 0; row < map.cells.size(); ++row) {
    table += R"(<tr><th scope="row">)" + escaped(map.rows.categories[row]) + "</th>";
    for (const chart::Cell& cell : map.cells[row]) {
      table += heat_cell(cell, range);
    }
    table += "</tr>";
  }
  std::string legend;
  if (range.start <= range.end) {
    legend = fmt::format(R"(<ul class="legend"><li>{}</li><li><b>{}</b> <i class="ramp"></i><b>{}</b></li></ul>)",
                         escaped(map.values.label), value_text(range.start, map.values.measure),
                         value_text(range.end, map.values.measure));
  }
  return scrolling(0, table + "</table>") + legend;
}

}  // namespace fabricsim::html
