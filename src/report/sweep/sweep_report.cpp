#include "report/sweep/sweep_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/format.hpp"
#include "report/search/campaign_json.hpp"
#include "report/search/layout_json.hpp"
#include "report/serving/search/served_json.hpp"
#include "report/serving/serving_json.hpp"
#include "report/simulate/job_json.hpp"
#include "report/sweep/row_figures.hpp"
#include "report/topology/parts_report.hpp"

namespace fabricsim {
namespace {

/// A number or a flag as one, and anything else as it was typed.
Json setting_json(const std::string& text) {
  const Json value = text.find_first_of("[{") == 0 ? Json() : Json::parse(text, nullptr, false);
  return value.is_number() || value.is_boolean() ? value : Json(text);
}

/// The costs that the rows have go before each row's remark. The network's is shown only if it differs among them.
void add_cost_columns(Table& table, const SweepResult& sweep) {
  for (const auto& [key, title] : {std::pair{"network_cost_usd", "network"},
                                   {"cost_usd_per_hour", "an hour"},
                                   {"cost_usd", "the run"},
                                   {"cost_per_million_tokens_usd", "1M tokens"}}) {
    std::vector<std::string> cells;
    for (const auto& [index, row] : sweep.rows) {
      const std::optional<double> usd = number_in(row, key);
      cells.push_back(usd ? dollars(*usd) : "");
    }
    std::set<std::string> distinct(cells.begin(), cells.end());
    distinct.erase("");
    if (distinct.size() > (std::string_view(title) == "network" ? 1U : 0U)) {
      table.header.emplace_back(title);
      for (std::size_t row = 0; row < cells.size(); ++row) {
        table.rows[row].insert(table.rows[row].end() - 1, cells[row]);
      }
    }
  }
}

/// The first few that differ. Each row's JSON has all of its own.
void add_row_cautions(Report& report, const SweepResult& sweep) {
  constexpr std::size_t most_shown = 6;
  std::vector<std::string> cautions;
  std::vector<Count> rows;
  for (const auto& [index, row] : sweep.rows) {
    for (const Json& caution : row.value("cautions", Json::array())) {
      const auto place = static_cast<std::size_t>(
          std::ranges::find(cautions, caution, [](const std::string& one) { return Json(one); }) - cautions.begin());
      if (place < cautions.size()) {
        ++rows[place];
      } else if (caution.is_string() && place < most_shown) {
        cautions.push_back(caution);
        rows.push_back(1);
      }
    }
  }
  for (std::size_t place = 0; place < cautions.size(); ++place) {
    const bool is_everywhere = rows[place] == std::ssize(sweep.rows);
    add_cautions(report, {is_everywhere ? cautions[place]
                                        : fmt::format("In {}: {}", counted(rows[place], "row"), cautions[place])});
  }
}

std::string sweep_answer(const SweepResult& sweep) {
  const std::vector<Axis>& axes = sweep.identity.axes;
  Count failed = 0;
  Count best = -1;
  double best_rate = 0;
  bool serves = false;
  for (const auto& [index, row] : sweep.rows) {
    if (row.contains("error")) {
      ++failed;
      continue;
    }
    const RowFigures figures = figures_in(row).value();
    if (const double rate = figures.rate.value_or(1 / figures.time.value()); figures.flaw.empty() && rate > best_rate) {
      best = index;
      best_rate = rate;
      serves = figures.serves;
    }
  }
  std::string answer = counted(std::ssize(sweep.rows), "row") +
                       (failed > 0 ? fmt::format(", of which {} failed.", with_commas(failed)) : ".");
  if (best >= 0) {
    std::vector<std::string> settings = values_of_row(axes, best);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      settings[axis].insert(0, axes[axis].key + "=");
    }
    answer += fmt::format(" The {} has {}.", serves ? "most output within the limits" : "fastest that fits",
                          join(settings, ", "));
  }
  return answer;
}

}  // namespace

Json sweep_row_json(const std::vector<Axis>& axes, const SweepRow& row) {
  Json json;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    json["settings"][axes[axis].key] = setting_json(row.values[axis]);
  }
  if (!row.error.empty()) {
    json["error"] = row.error;
  } else if (row.served) {
    json.update(serving_json(*row.served->server, row.served->result));
    json["cautions"] = served_cautions(*row.served);
  } else if (!row.has_several_jobs) {
    json.update(job_json(row.jobs.front()));
    if (const std::optional<StepFacts>& facts = row.jobs.front().training) {
      json["cautions"] = facts->cautions;
    }
  } else {
    json["step_time_s"] = 0.0;
    for (const JobResult& job : row.jobs) {
      json["step_time_s"] = std::max(json["step_time_s"].get<double>(), job.step_time.value());
      json["results"].emplace_back(Json{{"name", job.name}}).update(job_json(job));
    }
  }
  if (row.error.empty()) {
    json.update(cost_json(row.upkeep));
  }
  if (row.tokens_usd) {
    json["cost_per_million_tokens_usd"] = *row.tokens_usd;
  }
  if (row.run_usd) {
    json["cost_usd"] = *row.run_usd;
  }
  return json;
}

bool is_sweep_row(const Json& row) {
  return row.is_object() && row.contains("settings") &&
         (row.contains("error") ? row["error"].is_string() : figures_in(row).has_value());
}

Report sweep_report(const SweepResult& sweep) {
  const auto& [fingerprint, axes, shard] = sweep.identity;
  Table table;
  for (const Axis& axis : axes) {
    table.header.push_back(axis.key);
  }
  Report report{.title = "Sweep of " + join(table.header, ", ") +
                         (shard.count > 1 ? fmt::format(": shard {}/{}", shard.index, shard.count) : ""),
                .answer = sweep_answer(sweep),
                .json = sweep_header("fabricsim-sweep", sweep.identity)};
  Json& results = report.json["results"] = Json::array();
  RowFigures titled;
  for (const auto& [index, row] : sweep.rows) {
    std::vector<std::string>& cells = table.rows.emplace_back(values_of_row(axes, index));
    const std::vector<std::string> figures = figure_cells(row);
    cells.insert(cells.end(), figures.begin(), figures.end());
    titled = titled.unit == "tokens/s" ? titled : figures_in(row).value_or(titled);
    results.push_back(row);
  }
  std::ranges::copy(figure_titles(titled), std::back_inserter(table.header));
  add_cost_columns(table, sweep);
  report.blocks.emplace_back(std::move(table));
  add_row_cautions(report, sweep);
  return report;
}

}  // namespace fabricsim
