#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "report/design/design_report.hpp"
#include "report/search/campaign_json.hpp"
#include "report/simulate/breakdown_bar.hpp"

namespace fabricsim::chart {
namespace {

Point design_point(const DesignStudy& study, const DesignRow& row, const std::string& label = "") {
  return {
      row.offer.usd, std::max(0.0, pace_of(row.job) / pace_of(study.frontier.back().job) - 1),
      fmt::format("{}: {}, {}", network_phrase(row.offer), fabricsim::dollars(row.offer.usd), human(row.job.step_time)),
      label};
}

}  // namespace

std::vector<Chart> design_charts(const DesignStudy& study) {
  if (study.frontier.empty()) {
    return {};
  }
  Line frontier{{"faster than every cheaper network", Hue::blue}};
  Bars steps{{"Step time", Measure::time}};
  for (const DesignRow& row : study.frontier) {
    frontier.points.push_back(design_point(study, row));
    steps.bars.push_back(
        breakdown_bar(row.job, fmt::format("{}. {}", steps.bars.size() + 1, network_phrase(row.offer)),
                      fmt::format("{} for {}", human(row.job.step_time), fabricsim::dollars(row.offer.usd))));
  }
  const Lines lines{{"Cost of the network", Measure::dollars, true},
                    {"Longer step than on the fastest", Measure::share},
                    {frontier,
                     {{"the job's own", Hue::vermilion}, Stroke::dots, {design_point(study, study.own.value())}},
                     {{"the cheapest within 1% of the fastest", Hue::ink},
                      Stroke::rings,
                      {design_point(study, study.frontier[study.choice], fmt::format("row {}", study.choice + 1))}}}};
  return {{"Step time against the network's cost", "Each point is a network, with the job in its best layout there.",
           lines},
          {"Where the time goes on each", "Cheapest first.", steps}};
}

}  // namespace fabricsim::chart
