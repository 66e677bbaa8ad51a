#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "report/render/html/drawings.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/scale.hpp"

namespace fabricsim::html {
namespace {

using chart::Stroke;

constexpr double plot_top = 32;
constexpr double plot_bottom = 332;

/// A linear axis includes zero.
chart::Interval range_of(const chart::Lines& lines, const chart::Axis& axis, double chart::Point::*coordinate) {
  chart::Interval range{axis.is_log ? std::numeric_limits<double>::max() : 0, 0};
  for (const chart::Line& line : lines.lines) {
    for (const chart::Point& point : line.points) {
      const chart::Interval own{point.*coordinate, point.*coordinate};
      const auto [low, high] = coordinate == &chart::Point::y ? point.range.value_or(own) : own;
      if (low > 0 || !axis.is_log) {
        range = {std::min(range.start, low), std::max(range.end, high)};
      }
    }
  }
  return range.start <= range.end ? range : chart::Interval{1, 1};
}

class LinePlot {
 public:
  explicit LinePlot(const chart::Lines& lines)
      : x_(lines.x, range_of(lines, lines.x, &chart::Point::x)),
        y_(lines.y, range_of(lines, lines.y, &chart::Point::y)) {}

  int left_margin() const {
    constexpr int letter_width = 7;
    std::size_t longest = 0;
    for (const Scale::Tick& tick : y_.ticks()) {
      longest = std::max(longest, tick.text.size());
    }
    return 10 + letter_width * static_cast<int>(longest);
  }

  std::string axes() const {
    std::string marks = fmt::format(R"(<text x="{}" y="14">{}</text>)", -left_margin(), escaped(y_.label()));
    for (const auto& [at, text] : y_.ticks()) {
      marks += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)", height_of(at));
      marks += fmt::format(R"(<text class="tick end" x="-8" y="{:.1f}">{}</text>)", height_of(at) + 4, escaped(text));
    }
    return marks + bottom_axis(x_, plot_top, plot_bottom);
  }

  std::string path(const chart::Line& line) const {
    if (line.stroke != Stroke::solid && line.stroke != Stroke::dashed) {
      return "";
    }
    std::string points;
    for (const chart::Point& point : line.points) {
      points += fmt::format("{:.1f},{:.1f} ", layer_width * x_(point.x), height_of(y_(point.y)));
    }
    return fmt::format(R"(<polyline class="line {}{}" points="{}">{}</polyline>)", class_of(line.series.hue),
                       line.stroke == Stroke::dashed ? " dashed" : "", points, tip_of(line.series.name));
  }

  std::string marks(const chart::Line& line) const {
    constexpr std::size_t many_points = 12;
    const bool is_ring = line.stroke == Stroke::rings;
    const double on_line = line.points.size() > many_points ? 2 : 3.5;
    const double radius = is_ring || line.stroke == Stroke::dots ? 6 : on_line;
    std::string text;
    for (const chart::Point& point : line.points) {
      const double x = x_(point.x);
      const double y = height_of(y_(point.y));
      if (point.range) {
        text += fmt::format(R"(<line class="error {0}" x1="{1}" x2="{1}" y1="{2:.1f}" y2="{3:.1f}"/>)",
                            class_of(line.series.hue), across(x), height_of(y_(point.range->start)),
                            height_of(y_(point.range->end)));
      }
      if (!point.tip.empty()) {
        text += fmt::format(R"(<circle class="{} {}" cx="{}" cy="{:.1f}" r="{}">{}</circle>)", is_ring ? "ring" : "dot",
                            class_of(line.series.hue), across(x), y, radius, tip_of(point.tip));
      }
      if (!point.label.empty()) {
        const bool leads = x > 0.6;
        text += fmt::format(R"(<text class="tag{}" x="{}" y="{:.1f}" dx="{}">{}</text>)", leads ? " end" : "",
                            across(x), y - (point.tip.empty() ? 6 : 10), leads ? -6 : 8, escaped(point.label));
      }
    }
    return text;
  }

 private:
  static double height_of(double fraction) { return plot_bottom - fraction * (plot_bottom - plot_top); }

  Scale x_;
  Scale y_;
};

}  // namespace

Picture picture_of(const chart::Lines& lines, std::string_view name) {
  constexpr std::array legend_shapes{"rule", "rule dashed", "disc", "disc hollow"};
  const LinePlot frame(lines);
  Legend legend;
  std::string paths;
  std::string marks;
  for (const chart::Line& line : lines.lines) {
    legend.add(line.series, legend_shapes.at(static_cast<std::size_t>(line.stroke)));
    paths += frame.path(line);
    marks += frame.marks(line);
  }
  const auto has_ranges = [](const chart::Line& line) {
    return std::ranges::any_of(line.points, [](const chart::Point& point) { return point.range.has_value(); });
  };
  if (std::ranges::any_of(lines.lines, has_ranges)) {
    legend.add({"range", chart::Hue::slate}, "upright");
  }
  const double height = plot_bottom + axis_height;
  Panel panel{
      std::string(name), {frame.left_margin(), 22}, height, frame.axes() + stretched_layer(height, paths) + marks};

  // Named ticks cannot be thinned like numbers, so a phone scrolls to them.
  std::size_t longest = 0;
  for (const std::string& category : lines.x.categories) {
    longest = std::max(longest, category.size());
  }
  const std::size_t least_width = std::min<std::size_t>(lines.x.categories.size(), 12) * (7 * longest + 8) + 70;
  return {{std::move(panel)}, std::move(legend), static_cast<double>(least_width)};
}

}  // namespace fabricsim::html
