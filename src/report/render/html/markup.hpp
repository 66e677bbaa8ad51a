#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/chart.hpp"

// A chart's SVG has no viewBox: x is a percentage of the page's width and y is in pixels, so the chart fits a phone
// while its text keeps its size.
namespace fabricsim::html {

/// Safe in an element and in a quoted attribute.
std::string escaped(std::string_view text);

/// The class that sets `color`, which marks take as `currentColor`.
std::string class_of(chart::Hue hue);

/// What a mark shows on hover.
std::string tip_of(std::string_view text);

/// "12.34%"
std::string across(double fraction);

/// Paths take no percentages, so they stand in a layer that is this wide and stretches.
inline constexpr double layer_width = 1000;
std::string stretched_layer(double height, const std::string& paths);

struct Margins {
  int left = 0;
  int right = 0;
};

/// Marks whose x is a share of the width between the margins.
struct Panel {
  std::string name;  ///< for screen readers
  Margins margins;
  double height = 0;
  std::string marks;
  std::string caption;  ///< plain text above it, and at the right of that
  std::string note;
};

/// Scrolls sideways on a screen narrower than `least_width` pixels.
std::string scrolling(double least_width, const std::string& picture);

class Legend {
 public:
  struct Entry {
    chart::Series series;
    std::string shape;  ///< a class of the style sheet
    std::string value;
  };

  /// A name is listed once.
  void add(const chart::Series& series, std::string_view shape = "swatch", std::string_view value = "");
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

/// A chart, before it is set in a page or in a file of its own.
struct Picture {
  std::vector<Panel> panels;  ///< from the top
  Legend legend;
  std::optional<double> least_width;  ///< under which a page scrolls it
  bool is_inset = false;
};
std::string page_markup(const Picture& picture);

}  // namespace fabricsim::html
