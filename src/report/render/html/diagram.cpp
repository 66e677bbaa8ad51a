#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "report/render/html/drawings.hpp"
#include "report/render/html/markup.hpp"

namespace fabricsim::html {
namespace {

constexpr double box_height = 32;
constexpr double row_height = 84;
constexpr double deepest_arc = 96;

double middle_of(const chart::Box& box) { return (box.columns.start + box.columns.end) / 2; }
double width_of(const chart::Box& box) { return box.columns.end - box.columns.start; }
double top_of(const chart::Box& box) { return 1 + box.row * row_height; }

/// About the pixels that a box's text takes on a phone.
double phone_width(const std::string& text) {
  const auto wide = std::ranges::count_if(text, [](unsigned char letter) { return std::islower(letter) == 0; });
  return 4.6 * static_cast<double>(text.size()) + 1.6 * static_cast<double>(wide);
}

/// Whether the box has other edges into the row of `other`.
bool fans_out(const chart::Diagram& diagram, const chart::Box& box, const chart::Box& other) {
  const auto joins = [&](std::size_t near, std::size_t far) {
    return &diagram.boxes[near] == &box && diagram.boxes[far].row == other.row;
  };
  return std::ranges::count_if(diagram.edges, [&](const chart::Edge& edge) {
           return joins(edge.from, edge.to) || joins(edge.to, edge.from);
         }) > 1;
}

/// The lone edge of a narrower box runs straight up or down, if it can.
double anchor_of(const chart::Diagram& diagram, const chart::Box& box, const chart::Box& other) {
  const double wanted = middle_of(other);
  const bool is_within =
      width_of(box) > 1.2 * width_of(other) && wanted > box.columns.start && wanted < box.columns.end;
  return is_within && !fans_out(diagram, other, box) ? wanted : middle_of(box);
}

std::string edge_path(const chart::Diagram& diagram, const chart::Edge& edge, double columns) {
  const auto [first, second] =
      std::minmax(diagram.boxes[edge.from], diagram.boxes[edge.to], [](const auto& a, const auto& b) {
        return std::pair(a.row, a.columns.start) < std::pair(b.row, b.columns.start);
      });
  const double unit = layer_width / columns;
  const double bottom = top_of(first) + box_height;
  std::string path;
  if (first.row != second.row) {
    path = fmt::format("M{:.1f} {}L{:.1f} {}", unit * anchor_of(diagram, first, second), bottom,
                       unit * anchor_of(diagram, second, first), top_of(second));
  } else if (edge.is_level) {
    path = fmt::format("M{:.1f} {}H{:.1f}", unit * first.columns.end, bottom - box_height / 2,
                       unit * second.columns.start);
  } else {
    // A cubic curve sinks three quarters of the way to its control points.
    const double control = bottom + deepest_arc / 0.75 * (0.1 + 0.9 * (middle_of(second) - middle_of(first)) / columns);
    path = fmt::format("M{0:.1f} {2}C{0:.1f} {3:.1f} {1:.1f} {3:.1f} {1:.1f} {2}", unit * middle_of(first),
                       unit * middle_of(second), bottom, control);
  }
  return fmt::format(R"(<path class="edge {}" stroke-width="{}" d="{}">{}</path>)", class_of(edge.hue), edge.width,
                     path, tip_of(edge.tip));
}

std::string box_marks(const chart::Box& box, double columns) {
  std::string marks =
      fmt::format(R"(<g class="box">{}<rect x="{}" y="{}" width="{}" height="{}" rx="5"/>)", tip_of(box.tip),
                  across(box.columns.start / columns), top_of(box), across(width_of(box) / columns), box_height);
  const auto line = [&](const std::string& text, double depth) {
    return fmt::format(R"(<text x="{}" y="{}">{}</text>)", across(middle_of(box) / columns), top_of(box) + depth,
                       escaped(text));
  };
  return marks + (box.index.empty() ? line(box.kind, 20) : line(box.kind, 13.5) + line(box.index, 26)) + "</g>";
}

}  // namespace

Picture picture_of(const chart::Diagram& diagram, std::string_view name) {
  double columns = 1;
  double height = 0;
  double column_width = 0;
  for (const chart::Box& box : diagram.boxes) {
    columns = std::max(columns, std::ceil(box.columns.end * 4) / 4);
    height = std::max(height, top_of(box) + box_height + 2);
    column_width = std::max(column_width, std::max(phone_width(box.kind), phone_width(box.index)) / width_of(box));
  }
  std::string paths;
  for (const chart::Edge& edge : diagram.edges) {
    paths += edge_path(diagram, edge, columns);
    if (const chart::Box& from = diagram.boxes[edge.from]; from.row == diagram.boxes[edge.to].row && !edge.is_level) {
      const double reach = std::abs(middle_of(from) - middle_of(diagram.boxes[edge.to])) / columns;
      height = std::max(height, std::ceil(top_of(from) + box_height + deepest_arc * (0.15 + 0.9 * reach)));
    }
  }
  std::string marks = stretched_layer(height, paths);
  for (const chart::Box& box : diagram.boxes) {
    marks += box_marks(box, columns);
  }
  Legend legend;
  for (const chart::Series& series : diagram.legend) {
    legend.add(series, "rule");
  }
  return {{{std::string(name), {1, 1}, height, marks}}, std::move(legend), columns * column_width};
}

}  // namespace fabricsim::html
