#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "report/design/design_report.hpp"
#include "report/design/designed_job.hpp"
#include "report/search/campaign_json.hpp"

namespace fabricsim::chart {
namespace {

template <class Study, class Row>
Point design_point(const Study& study, const Row& row, const std::string& label = "") {
  const DesignedJob job = designed_job(row.job);
  return {row.offer.usd, std::max(0.0, job.pace / designed_job(study.frontier.back().job).pace - 1),
          fmt::format("{}: {} for {}", network_phrase(row.offer), fabricsim::dollars(row.offer.usd), job.phrase),
          label};
}

template <class Study>
std::vector<Chart> charts_of_design(const Study& study) {
  if (study.frontier.empty()) {
    return {};
  }
  Line frontier{{"faster than every cheaper network", Hue::blue}};
  const DesignedJob fastest = designed_job(study.frontier.back().job);
  Bars steps{fastest.parts_axis};
  for (const auto& row : study.frontier) {
    frontier.points.push_back(design_point(study, row));
    const DesignedJob job = designed_job(row.job);
    Bar& bar = steps.bars.emplace_back(job.parts);
    bar.label = fmt::format("{}. {}", steps.bars.size(), network_phrase(row.offer));
    bar.note = fmt::format("{} for {}", job.cell, fabricsim::dollars(row.offer.usd));
  }
  const Lines lines{{"Cost of the network", Measure::dollars, true},
                    {"Slower than on the fastest", Measure::share},
                    {frontier,
                     {{"the job's own", Hue::vermilion}, Stroke::dots, {design_point(study, study.own.value())}},
                     {{"the cheapest within 1% of the fastest", Hue::ink},
                      Stroke::rings,
                      {design_point(study, study.frontier[study.choice], fmt::format("row {}", study.choice + 1))}}}};
  return {{fastest.measure + " against the network's cost",
           "Each point is a network, with the job in its best layout there.", lines},
          {"Where the time goes on each", "Cheapest first.", steps}};
}

}  // namespace

std::vector<Chart> design_charts(const DesignStudy& study) { return charts_of_design(study); }

std::vector<Chart> design_charts(const ServingDesign& study) { return charts_of_design(study); }

}  // namespace fabricsim::chart
