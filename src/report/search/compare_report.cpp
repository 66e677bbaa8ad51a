#include "report/search/compare_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "report/search/campaign_json.hpp"
#include "report/search/layout_json.hpp"
#include "report/simulate/job_phrases.hpp"

namespace fabricsim {
namespace {

double useful_throughput(const Campaign& campaign) { return throughput_of(campaign.job) * campaign.goodput.useful; }

/// Dollars for a billion tokens or samples, which compares jobs with no `training.tokens` too.
std::optional<double> usd_per_billion(const Campaign& campaign) {
  if (const std::optional<double>& rate = campaign.upkeep.usd_per_hour) {
    return 1e9 * *rate / hour.value() / useful_throughput(campaign);
  }
  return std::nullopt;
}

ComparedFigures compared_figures(const Campaign& one) {
  const JobResult& job = one.job;
  const std::optional<RunCost>& run = one.run;
  const auto price = [](const std::optional<double>& usd) { return usd ? dollars(*usd) : ""; };
  const StepFacts& facts = job.training.value();
  const Training& training = facts.training;
  return {
      {"Training", fmt::format("{} under {}", name_of(training.precision.value()), training.framework.name)},
      {"Batch", with_commas(facts.samples) + (training.sequence ? " x " + counted(*training.sequence, "token") : "")},
      {"Best layout", short_layout(job)},
      {"Step", time_with_range(job, job.step_time)},
      {"Speed", fmt::format("{} {}", human(throughput_of(job)), throughput_unit(job))},
      {"Each GPU", fmt::format("{} {}, {}", human(throughput_of(job) / job.gpus), throughput_unit(job),
                               human(facts.model_flops / job.step_time / job.gpus))},
      {"MFU",
       fmt::format("{} of the {} peak", percent(mfu(facts, job.step_time)), name_of(training.precision.value()))},
      {"Goodput", percent(one.goodput.useful)},
      {"Time to train", run ? human(run->time) : ""},
      {"Range of the time", run ? range_phrase(job, run->time) : ""},
      {"GPU-hours", run ? human_count(run->gpu_hours) : ""},
      {"Cost", run ? price(run->usd) : ""},
      {"Range of the cost", run && run->usd ? dollar_range(job, *run->usd) : ""},
      {job.training.value().tokens > 0 ? "Cost of 1B tokens" : "Cost of 1B samples", price(usd_per_billion(one))},
      {"Purchase", price(one.upkeep.purchase_usd)},
      {"Energy", run ? human(run->energy) : ""},
      {"Peak power", human(one.upkeep.peak_power)},
      {"Switches, cables", fmt::format("{}, {}", with_commas(one.upkeep.inventory.switches()),
                                       with_commas(one.upkeep.inventory.cables()))}};
}

std::string compare_answer(const std::vector<Contender>& contenders) {
  std::vector<Standing> times;
  std::vector<Standing> costs;
  std::string unfit;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    const Contender& one = contenders[index];
    if (!one.best) {
      unfit += fmt::format("{} does not fit in memory. ", one.name);
      continue;
    }
    times.push_back({1 / useful_throughput(*one.best), one.name, index});
    if (const std::optional<double> usd = usd_per_billion(*one.best)) {
      costs.push_back({*usd, one.name, index});
    }
  }
  const auto margin = [&](std::size_t one, std::size_t other) {
    return margin_between(contenders[one].best.value().job, contenders[other].best.value().job);
  };
  return std::string(trimmed(leader_sentence(times, "fastest", "takes", margin) +
                             leader_sentence(costs, "cheapest", "costs", margin) + unfit));
}

bool is_same_work(const Scenario& a, const Scenario& b) {
  return parameter_count(a.workload.model.value()) == parameter_count(b.workload.model.value()) &&
         a.workload.training.tokens == b.workload.training.tokens;
}

}  // namespace

Table side_by_side(const std::vector<Scenario>& scenarios, const std::vector<ComparedFigures>& columns,
                   const std::string& legend) {
  Table table{fmt::format("Side by side ({})", legend), {""}, {{"Model"}, {"Cluster"}}};
  for (std::size_t index = 0; index < columns.size(); ++index) {
    table.header.push_back(scenarios[index].name);
    table.rows[0].push_back(model_name(scenarios[index]));
    table.rows[1].push_back(cluster_phrase(scenarios[index].cluster));
    std::size_t row = 2;
    for (const auto& [label, value] : columns[index]) {
      table.rows.resize(std::max(table.rows.size(), row + 1), {label});
      table.rows[row].resize(index + 1);
      table.rows[row++].push_back(value);
    }
  }
  std::erase_if(table.rows, [](const std::vector<std::string>& row) {
    return std::all_of(row.begin() + 1, row.end(), [](const std::string& cell) { return cell.empty(); });
  });
  return table;
}

std::string leader_sentence(std::vector<Standing> standings, const char* quality, const char* more,
                            const std::function<double(std::size_t, std::size_t)>& margin) {
  if (standings.size() < 2) {
    return "";
  }
  std::ranges::stable_sort(standings, {}, &Standing::figure);
  const Standing& first = standings[0];
  const Standing& second = standings[1];
  const double lead = second.figure / first.figure - 1;
  return fmt::format("{} is the {}; {} {} {} more{}. ", first.name, quality, second.name, more, percent(lead),
                     lead <= margin(first.job, second.job) ? ", which is too close to call" : "");
}

Report compare_report(const std::vector<Scenario>& scenarios, const std::vector<Contender>& contenders) {
  std::vector<ComparedFigures> columns;
  columns.reserve(contenders.size());
  for (const Contender& one : contenders) {
    columns.push_back(one.best ? compared_figures(*one.best) : ComparedFigures());
  }
  Report report{.title = fmt::format("{}, each in its best layout", counted(std::ssize(contenders), "job")),
                .answer = compare_answer(contenders),
                .blocks = {side_by_side(scenarios, columns, layout_legend)},
                .json = {{"results", Json::array()}}};
  std::vector<const Scenario*> all;
  std::vector<std::string> cautions;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    const Contender& one = contenders[index];
    all.push_back(&scenarios[index]);
    Json& record = report.json["results"].emplace_back(Json{{"name", one.name}});
    if (!one.best) {
      record.update({{"fits", false}, {"closest", near_miss_json(one.near_miss)}});
      report.blocks.emplace_back(Paragraph{one.name + ": " + near_miss_sentence(one.near_miss)});
      continue;
    }
    record.update(campaign_json(*one.best, *scenarios[index].origins));
    for (const std::string& caution : one.best->job.training.value().cautions) {
      cautions.push_back(one.name + ": " + caution);
    }
  }
  if (!std::all_of(scenarios.begin(), scenarios.end(),
                   [&](const Scenario& one) { return is_same_work(one, scenarios.front()); })) {
    cautions.emplace_back("The jobs differ in their model or their tokens; the answer compares them token for token.");
  }
  add_assumed_operations(report, all);
  add_cautions(report, cautions);
  return report;
}

}  // namespace fabricsim
