#pragma once

#include <string>
#include <string_view>

#include "report/chart.hpp"

// Each kind of chart as markup, with its legend. `name` is for screen readers.
namespace fabricsim::html {

std::string drawing(const chart::Bars& bars, std::string_view name);
std::string drawing(const chart::Lines& lines, std::string_view name);
std::string drawing(const chart::HeatMap& map, std::string_view name);
std::string drawing(const chart::Tracks& tracks, std::string_view name);
std::string drawing(const chart::Diagram& diagram, std::string_view name);

}  // namespace fabricsim::html
