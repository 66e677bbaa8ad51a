#include "report/export/export_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "report/export/export_words.hpp"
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

void add_point(Line& line, const Point& point) {
  line.points.insert(std::ranges::upper_bound(line.points, point.x, {}, &Point::x), point);
}

Series job_series(JobKind kind, bool is_alone) {
  return {is_alone ? "after planning anew" : std::string(name_of(kind)),
          kind == JobKind::training ? Hue::blue : Hue::orange};
}

constexpr std::size_t most_export_bars = 48;

Chart slowdown_chart(const ExportStudy& study) {
  const std::vector<JobKind> kinds = kinds_of(study);
  Bars bars{.axis = {"Time for the same work, against the cluster as it is", Measure::share},
            .limit_name = "as it is",
            .range_name = "range"};
  for (const RestrictedJobs& row : study.rows) {
    for (const JobKind kind : kinds) {
      if (const Slowdown* slowdown = slowdown_in(row, kind);
          slowdown != nullptr && bars.bars.size() < most_export_bars) {
        bars.bars.push_back(
            {kinds.size() == 1 ? row.restriction.label : fmt::format("{}: {}", row.restriction.label, name_of(kind)),
             slowdown_phrase(*slowdown),
             {{job_series(kind, kinds.size() == 1), slowdown->ratio}},
             1,
             Interval{slowdown->range.low, slowdown->range.high}});
      }
    }
  }
  return {"What each restriction costs",
          "Each side is planned anew. A range holds the model's error and the span of its assumptions.", bars};
}

/// The job's own layout, then each kind of work.
void add_cap_points(std::vector<Line>& lines, double cap, const RestrictedJobs& row, const ExportStudy& study) {
  const std::string& label = row.restriction.label;
  if (const auto& baseline = study.baseline.training; baseline && baseline->own && row.training && row.training->own) {
    const double ratio = pace_of(*row.training->own) / pace_of(*baseline->own);
    add_point(lines.front(), {cap, ratio - 1, join({label, signed_percent(ratio)}, ": ")});
  }
  for (const JobKind kind : kinds_of(study)) {
    if (const Slowdown* slowdown = slowdown_in(row, kind)) {
      add_point(lines.at(1 + static_cast<std::size_t>(kind)),
                {cap, slowdown->ratio - 1, join({label, slowdown_phrase(*slowdown)}, ": "), "",
                 Interval{slowdown->range.low - 1, slowdown->range.high - 1}});
    }
  }
}

Chart restricted_steps_chart(const ExportStudy& study) {
  Bars bars{{"Step time", Measure::time}};
  const auto add = [&](const RestrictedJobs& row, const std::string& label) {
    if (row.training && row.training->replanned && bars.bars.size() < most_export_bars) {
      const JobResult& job = row.training->replanned->job;
      bars.bars.push_back(breakdown_bar(job, label + ": " + layout_phrase(job), human(job.step_time)));
    }
  };
  add(study.baseline, "unrestricted");
  for (const RestrictedJobs& row : study.rows) {
    add(row, row.restriction.label);
  }
  return {"Where the time goes after planning anew", "Each in its best layout.", bars};
}

}  // namespace

std::vector<Chart> export_charts(const ExportStudy& study) {
  const bool is_alone = kinds_of(study).size() == 1;
  std::map<std::string, Lines> by_cap;
  for (const RestrictedJobs& row : study.rows) {
    if (const std::optional<CapPlace> place = place_of(row.restriction)) {
      const Lines blank{place->axis,
                        {"Longer for the same work", Measure::share},
                        {{{"training in the job's own layout", Hue::vermilion}, Stroke::dashed},
                         {job_series(JobKind::training, is_alone)},
                         {job_series(JobKind::serving, is_alone)}}};
      add_cap_points(by_cap.try_emplace(place->name, blank).first->second.lines, place->value, row, study);
    }
  }
  std::vector<Chart> charts{slowdown_chart(study)};
  for (auto& [name, lines] : by_cap) {
    std::erase_if(lines.lines, [](const Line& line) { return line.points.empty(); });
    // One point is no curve, and the first chart has it.
    if (std::ranges::any_of(lines.lines, [](const Line& line) { return line.points.size() > 1; })) {
      charts.push_back(
          {fmt::format("Slowdown against the {} cap", name),
           "The job's own layout is set against itself with no cap, and the best layout against the best with no cap.",
           lines});
    }
  }
  charts.push_back(restricted_steps_chart(study));
  std::erase_if(charts, [](const Chart& one) {
    return std::holds_alternative<Bars>(one.content) && std::get<Bars>(one.content).bars.empty();
  });
  return charts;
}

}  // namespace fabricsim::chart
