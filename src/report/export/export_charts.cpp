#include "report/export/export_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"
#include "report/simulate/breakdown_bar.hpp"

namespace fabricsim::chart {
namespace {

struct CapPlace {
  std::string name;
  Axis axis;
  double value = 0;
};

/// Where a row stands on the axis of its one cap; nothing for another GPU, or several caps at once.
std::optional<CapPlace> place_of(const Restriction& restriction) {
  const Caps& caps = restriction.caps;
  std::vector<CapPlace> places;
  const auto add = [&](const std::optional<Bandwidth>& cap, const std::string& name, const std::string& label) {
    if (cap) {
      places.push_back({name, {label, Measure::bandwidth}, cap->value()});
    }
  };
  add(caps.nvlink, "NVLink", "NVLink cap, both directions");
  add(caps.nic, "NIC", "Cap on each NIC");
  add(caps.memory, "memory", "Cap on memory bandwidth");
  if (caps.tpp) {
    places.push_back({"TPP", {"Cap on total processing performance"}, *caps.tpp});
  }
  return places.size() == 1 && !restriction.gpu && restriction.rule.empty() ? std::optional(places.front())
                                                                            : std::nullopt;
}

void add_slowdown(Line& line, const std::string& label, double cap, const JobResult& job, const JobResult& uncapped) {
  const double ratio = throughput_of(uncapped) / throughput_of(job);
  const Point point{
      cap, ratio - 1,
      fmt::format("{}: {}, {} a step with {}", label, signed_percent(ratio), human(job.step_time), layout_phrase(job))};
  line.points.insert(std::ranges::upper_bound(line.points, cap, {}, &Point::x), point);
}

Chart restricted_steps_chart(const ExportStudy& study) {
  constexpr std::size_t most_bars = 24;
  Bars bars{{"Step time", Measure::time}};
  const auto add = [&](const RestrictedJob& row, const std::string& label) {
    if (row.replanned && bars.bars.size() < most_bars) {
      const JobResult& job = row.replanned->job;
      bars.bars.push_back(breakdown_bar(job, label + ": " + layout_phrase(job), human(job.step_time)));
    }
  };
  add(study.baseline, "unrestricted");
  for (const RestrictedJob& row : study.rows) {
    add(row, row.restriction.label);
  }
  return {"Where the time goes after planning anew", "Each in its best layout.", bars};
}

}  // namespace

std::vector<Chart> export_charts(const ExportStudy& study) {
  std::map<std::string, Lines> by_cap;
  for (const RestrictedJob& row : study.rows) {
    const std::optional<CapPlace> place = place_of(row.restriction);
    if (!place || (!row.own && !row.replanned)) {
      continue;
    }
    const Lines blank{place->axis,
                      {"Longer step", Measure::share},
                      {{{"in the job's own layout", Hue::vermilion}}, {{"after planning anew", Hue::blue}}}};
    std::vector<Line>& lines = by_cap.try_emplace(place->name, blank).first->second.lines;
    if (row.own && study.baseline.own) {
      add_slowdown(lines.front(), row.restriction.label, place->value, *row.own, *study.baseline.own);
    }
    if (row.replanned && study.baseline.replanned) {
      add_slowdown(lines.back(), row.restriction.label, place->value, row.replanned->job,
                   study.baseline.replanned->job);
    }
  }
  std::vector<Chart> charts;
  for (auto& [name, lines] : by_cap) {
    std::erase_if(lines.lines, [](const Line& line) { return line.points.empty(); });
    charts.push_back(
        {fmt::format("Slowdown against the {} cap", name),
         "The job's own layout is set against itself with no cap, and the best layout against the best with no cap.",
         lines});
  }
  if (Chart steps = restricted_steps_chart(study); !std::get<Bars>(steps.content).bars.empty()) {
    charts.push_back(std::move(steps));
  }
  return charts;
}

}  // namespace fabricsim::chart
