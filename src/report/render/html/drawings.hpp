#pragma once

#include <string>
#include <string_view>

#include "report/chart.hpp"
#include "report/render/html/markup.hpp"

// Each kind of chart as marks, with its legend. `name` is for screen readers.
namespace fabricsim::html {

Picture picture_of(const chart::Bars& bars, std::string_view name);
Picture picture_of(const chart::Lines& lines, std::string_view name);
Picture picture_of(const chart::HeatMap& map, std::string_view name);
Picture picture_of(const chart::Tracks& tracks, std::string_view name);
Picture picture_of(const chart::Diagram& diagram, std::string_view name);

/// For a page, in which a heat map is a table.
std::string drawing(const chart::HeatMap& map, std::string_view name);
template <class Content>
std::string drawing(const Content& content, std::string_view name) {
  return page_markup(picture_of(content, name));
}

}  // namespace fabricsim::html
