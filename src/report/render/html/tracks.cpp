#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/render/html/drawings.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/scale.hpp"

namespace fabricsim::html {
namespace {

/// One stroke along the track, in whole and relative steps, which are the shortest to write.
std::string band_path(const chart::Band& band, const Scale& scale, double middle, double height) {
  constexpr double steps = 10 * layer_width;
  std::string path = fmt::format("M0 {}", middle);
  long at = 0;
  for (const auto& [start, end] : band.intervals) {
    const long first = std::lround(steps * scale(start));
    const long length = std::max(1L, std::lround(steps * scale(end)) - first);
    path += fmt::format("m{} 0h{}", first - at, length);
    at = first + length;
  }
  return fmt::format(R"(<path class="band {}" stroke-width="{}"{} d="{}">{}</path>)", class_of(band.hue), height,
                     band.strength < 1 ? fmt::format(R"( opacity="{:.2f}")", band.strength) : "", path,
                     tip_of(band.tip));
}

/// A nested picture clips the text to the interval, and the line sets it apart from the one before.
std::string band_label(const chart::Band& band, const Scale& scale, double top, double height) {
  if (band.label.empty()) {
    return "";
  }
  const auto [start, end] = band.intervals.front();
  return fmt::format(
      R"(<svg class="name{0}" x="{1}" y="{2}" width="{3}" height="{4}"><line y2="{4}"/><text x="5" y="{5}">{6}</text></svg>)",
      band.hue == chart::Hue::blue ? " light" : "", across(scale(start)), top, across(scale(end) - scale(start)),
      height, height / 2 + 4, escaped(band.label));
}

}  // namespace

Picture picture_of(const chart::Tracks& tracks, std::string_view name) {
  constexpr std::size_t many_groups = 8;
  const bool is_crowded = tracks.groups.size() > many_groups;
  const Scale scale(tracks.axis, tracks.window, true);
  std::string labels;
  std::string paths;
  std::size_t longest_label = 0;
  double top = 2;
  for (const chart::TrackGroup& group : tracks.groups) {
    longest_label = std::max(longest_label, group.label.size());
    labels += fmt::format(R"(<text class="tick end" x="-8" y="{}">{}</text>)", top + 12, escaped(group.label));
    for (const chart::Track& track : group.tracks) {
      const double height = (track.is_thin ? 5 : 20) * (is_crowded ? 0.6 : 1);
      for (const chart::Band& band : track.bands) {
        paths += band_path(band, scale, top + height / 2, height);
        labels += band_label(band, scale, top, height);
      }
      top += height + 1;
    }
    top += is_crowded ? 7 : 12;
  }
  Legend legend;
  for (const chart::Series& series : tracks.legend) {
    legend.add(series);
  }
  const std::string layer = stretched_layer(top, R"svg(<g transform="scale(0.1 1)">)svg" + paths + "</g>");
  const Margins margins{10 + 7 * static_cast<int>(longest_label), 16};
  return {{{std::string(name), margins, top + axis_height, bottom_axis(scale, 0, top) + layer + labels}},
          std::move(legend)};
}

}  // namespace fabricsim::html
