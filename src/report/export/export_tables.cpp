#include "report/export/export_tables.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "report/export/export_words.hpp"
#include "report/search/layout_json.hpp"

namespace fabricsim {
namespace {

std::vector<std::string> training_cells(const Restriction& restriction, const RestrictedTraining& row,
                                        const RestrictedTraining& baseline) {
  const bool is_baseline = &row == &baseline;
  const std::string at_this_batch = row.extra_gpus ? with_commas(*row.extra_gpus) : "-";
  return {restriction.label,
          row.own ? human(row.own->step_time) + (fits_in_memory(*row.own) ? "" : " !") : "-",
          row.own && baseline.own && !is_baseline ? signed_percent(pace_of(*row.own) / pace_of(*baseline.own)) : "",
          row.replanned ? human(row.replanned->job.step_time) : "-",
          row.slowdown ? slowdown_phrase(*row.slowdown) : "",
          row.slowdown ? with_commas(gpus_at_same_rate(*row.slowdown, baseline.scenario.cluster)) : "",
          is_baseline ? "" : at_this_batch,
          row.replanned && row.replanned->run ? human(row.replanned->run->time) : "",
          row.replanned ? short_layout(row.replanned->job) + way_phrase(restriction, row.way) : ""};
}

Table training_table(const ExportStudy& study, const RestrictedTraining& baseline) {
  const bool has_end = baseline.replanned && baseline.replanned->run;
  Table table{fmt::format("Step times ({})", layout_legend),
              {"", "own layout", "slower", "replanned", "slower", "extra GPUs", "at this batch",
               has_end ? "to train" : "", "best layout"},
              {training_cells(study.baseline.restriction, baseline, baseline)}};
  for (const RestrictedJobs& row : study.rows) {
    table.rows.push_back(training_cells(row.restriction, row.training.value(), baseline));
  }
  return table;
}

}  // namespace

std::vector<Table> export_tables(const ExportStudy& study) {
  std::vector<Table> tables;
  if (study.baseline.training) {
    tables.push_back(training_table(study, *study.baseline.training));
  }
  return tables;
}

Facts assumption_spans(const ExportStudy& study) {
  Facts facts{"Where training's slowdown turns on an assumption, from none to all"};
  for (const RestrictedJobs& row : study.rows) {
    const Slowdown* slowdown = slowdown_in(row, JobKind::training);
    for (const auto& [assumption, replanned, own] :
         slowdown != nullptr ? slowdown->spans : std::vector<AssumptionSpan>()) {
      const bool own_moves = own && own->high > own->low;
      facts.lines.emplace_back(
          row.restriction.label,
          fmt::format("{} after planning anew{}, by {}", span_phrase(replanned),
                      own_moves ? " and " + span_phrase(*own) + " in the job's own layout" : "", assumption));
    }
  }
  return facts;
}

Facts changed_classes(const ExportStudy& study) {
  Facts facts{"Where the rules class it otherwise"};
  for (const RestrictedJobs& row : study.rows) {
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

}  // namespace fabricsim
