#include "report/export/export_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"

namespace fabricsim {
namespace {

const JobResult* own_of(const RestrictedJob& row) { return row.own ? &*row.own : nullptr; }
const JobResult* replanned_of(const RestrictedJob& row) { return row.replanned ? &row.replanned->job : nullptr; }

std::optional<double> slowdown_of(const JobResult* job, const JobResult* baseline) {
  return job != nullptr && baseline != nullptr ? std::optional(pace_of(*job) / pace_of(*baseline)) : std::nullopt;
}

Json step_json(const JobResult* job) { return job != nullptr ? Json(job->step_time.value()) : Json(); }

template <class T>
Json value_or_null(const std::optional<T>& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value ? Json(*value) : Json();
  } else {
    return value ? Json(value->value()) : Json();
  }
}

Json restricted_json(const RestrictedJob& row, const RestrictedJob& baseline, const Origins& origins) {
  const Caps& caps = row.restriction.caps;
  Json json{{"name", row.restriction.label},
            {"cap_bytes_per_s", value_or_null(caps.nvlink)},
            {"nic_cap_bytes_per_s", value_or_null(caps.nic)},
            {"memory_cap_bytes_per_s", value_or_null(caps.memory)},
            {"tpp_cap", value_or_null(caps.tpp)},
            {"node_cap", value_or_null(caps.nodes)}};
  if (row.restriction.gpu) {
    json["gpu"] = row.restriction.gpu->name;
  }
  if (!row.restriction.rule.empty()) {
    json["rule"] = row.restriction.rule;
  }
  if (!row.error.empty()) {
    json["error"] = row.error;
  }
  json.update({{"step_time_s", step_json(own_of(row))},
               {"fits", row.own && fits_in_memory(*row.own)},
               {"slowdown", value_or_null(slowdown_of(own_of(row), own_of(baseline)))},
               {"replanned_step_time_s", step_json(replanned_of(row))},
               {"replanned_slowdown", value_or_null(slowdown_of(replanned_of(row), replanned_of(baseline)))},
               {"replanned_training", row.replanned ? training_json(row.replanned->job, origins) : Json()},
               {"extra_gpus", value_or_null(row.extra_gpus)}});
  if (row.replanned && row.replanned->run) {
    json["train_time_s"] = row.replanned->run->time.value();
  }
  add_export_json(json, row.classes);
  return json;
}

std::vector<std::string> restricted_cells(const RestrictedJob& row, const RestrictedJob& baseline) {
  const auto slower = [&](const JobResult* job, const JobResult* base) {
    const std::optional<double> ratio = slowdown_of(job, base);
    return ratio && &row != &baseline ? signed_percent(*ratio) : "";
  };
  std::vector<std::string> cells{row.restriction.label};
  cells.push_back(row.own ? human(row.own->step_time) + (fits_in_memory(*row.own) ? "" : " !") : "-");
  cells.push_back(slower(own_of(row), own_of(baseline)));
  cells.push_back(row.replanned ? human(row.replanned->job.step_time) : "-");
  cells.push_back(slower(replanned_of(row), replanned_of(baseline)));
  cells.push_back(&row == &baseline ? "" : (row.extra_gpus ? with_commas(*row.extra_gpus) : "-"));
  cells.push_back(row.replanned && row.replanned->run ? human(row.replanned->run->time) : "");
  cells.push_back(row.replanned ? short_layout(row.replanned->job) : "");
  return cells;
}

Table restricted_table(const ExportStudy& study) {
  const bool has_end = study.baseline.replanned && study.baseline.replanned->run;
  Table table{
      fmt::format("Step times ({})", layout_legend),
      {"", "own layout", "slower", "replanned", "slower", "extra GPUs", has_end ? "to train" : "", "best layout"},
      {restricted_cells(study.baseline, study.baseline)}};
  for (const RestrictedJob& row : study.rows) {
    table.rows.push_back(restricted_cells(row, study.baseline));
  }
  return table;
}

/// For each row, the rules that class it otherwise than the cluster as it is.
Facts changed_classes(const ExportStudy& study) {
  Facts facts{"Where the rules class it otherwise"};
  for (const RestrictedJob& row : study.rows) {
    std::vector<std::string> changes;
    const ExportClass* last = nullptr;
    for (std::size_t index = 0; index < row.classes.size(); ++index) {
      const ExportClass& verdict = row.classes[index];
      if (verdict.outcome == study.baseline.classes[index].outcome) {
        continue;
      }
      if (last != nullptr && last->outcome == verdict.outcome && last->test == verdict.test) {
        changes.back() += ", also " + verdict.rule;
      } else {
        changes.push_back(fmt::format("{}: {} ({})", verdict.rule, verdict.outcome, verdict.test));
      }
      last = &verdict;
    }
    if (!changes.empty()) {
      facts.lines.emplace_back(row.restriction.label, join(changes, ". "));
    }
  }
  return facts;
}

std::string cost_sentence(const RestrictedJob& row, const RestrictedJob& baseline) {
  const auto longer = [](double ratio) { return percent(std::abs(ratio - 1)) + (ratio < 1 ? " less" : " longer"); };
  const std::optional<double> own = slowdown_of(own_of(row), own_of(baseline));
  std::string text = fmt::format("{}, a step takes {} after planning anew", row.restriction.label,
                                 longer(slowdown_of(replanned_of(row), replanned_of(baseline)).value()));
  text += own ? fmt::format(" ({} in the job's own layout)", longer(*own)) : "";
  if (row.extra_gpus.value_or(0) > 0) {
    text += fmt::format(", and {} more GPUs win the time back", with_commas(row.extra_gpus.value_or(0)));
  }
  return text + ".";
}

/// Of the designs that comply with a proposed rule, a maker would build the fastest. Otherwise the worst row is told.
std::string export_answer(const ExportStudy& study) {
  if (!study.baseline.replanned) {
    return "No layout of the job fits in the cluster's memory; `plan` says how far off it is.";
  }
  const RestrictedJob* slowest = nullptr;
  const RestrictedJob* compliant = nullptr;
  for (const RestrictedJob& row : study.rows) {
    if (!row.replanned) {
      continue;
    }
    const Pace pace = pace_of(row.replanned->job);
    if (slowest == nullptr || pace > pace_of(*replanned_of(*slowest))) {
      slowest = &row;
    }
    if (row.restriction.rule == study.rules.back().name &&
        (compliant == nullptr || pace < pace_of(*replanned_of(*compliant)))) {
      compliant = &row;
    }
  }
  if (compliant != nullptr) {
    return "With the fastest design under " + cost_sentence(*compliant, study.baseline);
  }
  return slowest != nullptr ? "With " + cost_sentence(*slowest, study.baseline)
                            : "The job runs under none of the restrictions.";
}

std::vector<std::string> export_cautions(const ExportStudy& study) {
  std::vector<std::string> cautions;
  for (const RestrictedJob& row : study.rows) {
    const std::string& label = row.restriction.label;
    if (!row.error.empty()) {
      cautions.push_back(fmt::format("{} cannot run the job: {}.", label, row.error));
      continue;
    }
    if (!row.replanned) {
      cautions.push_back(label + ": no layout fits in memory.");
    }
    if (row.own && !fits_in_memory(*row.own)) {
      cautions.emplace_back("A step time marked ! is of a layout that does not fit in memory.");
    }
    if (!row.extra_gpus && study.baseline.replanned) {
      cautions.push_back(fmt::format(
          "Where extra GPUs are -, {} times the cluster does not win the time back at this batch, or it cannot grow.",
          most_growth));
    }
  }
  if (!study.baseline.own) {
    cautions.emplace_back("The job's own layout is not valid; `simulate` says why.");
  }
  return cautions;
}

}  // namespace

Report export_report(const Scenario& scenario, const ExportStudy& study) {
  const RestrictedJob& baseline = study.baseline;
  Report report{
      .title = fmt::format("Export controls on {}, for {}", cluster_phrase(scenario.cluster), model_name(scenario)),
      .answer = export_answer(study),
      .blocks = {restricted_table(study)},
      .json = {{"baseline_step_time_s", step_json(own_of(baseline))},
               {"baseline_replanned_step_time_s", step_json(replanned_of(baseline))},
               {"results", Json::array()}}};
  for (const RestrictedJob& row : study.rows) {
    report.json["results"].push_back(restricted_json(row, baseline, *scenario.origins));
  }
  report.json["baseline"] = restricted_json(baseline, baseline, *scenario.origins);
  if (Facts changed = changed_classes(study); !changed.lines.empty()) {
    report.blocks.emplace_back(std::move(changed));
  }
  add_export_classes(report, study.rules, baseline.classes);
  add_cautions(report, export_cautions(study));
  if (baseline.replanned) {
    add_cautions(report, baseline.replanned->job.training.value().cautions);
  }
  return report;
}

}  // namespace fabricsim
