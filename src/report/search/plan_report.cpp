#include "report/search/plan_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"
#include "report/simulate/job_phrases.hpp"

namespace fabricsim {
namespace {

bool is_close_to_best(const Plan& plan, const JobResult& row) {
  return pace_of(row) <= (1 + margin_between(plan.rows.front(), row)) * pace_of(plan.rows.front());
}

std::string plan_answer(const Plan& plan) {
  const JobResult& best = plan.rows.front();
  std::string answer = fmt::format("The fastest layout is {}: {} a step, {} {} at {}.", layout_phrase(best),
                                   time_with_range(best, best.step_time), human(throughput_of(best)),
                                   throughput_unit(best), mfu_phrase(best));
  if (!plan.own) {
    return answer;
  }
  if (same_layout(*plan.own, best)) {
    return answer + " It is the job's own.";
  }
  if (!fits_in_memory(*plan.own)) {
    return answer + " The job's own layout does not fit in memory.";
  }
  return answer +
         fmt::format(" The job's own layout takes {} longer.", percent(pace_of(*plan.own) / pace_of(best) - 1));
}

Table plan_table(const Plan& plan) {
  const JobResult& best = plan.rows.front();
  const bool moves_batch = std::any_of(plan.rows.begin(), plan.rows.end(), [&](const JobResult& row) {
    return row.training.value().samples != plan.global_batch;
  });
  Table table{fmt::format("Layouts ({})", layout_legend),
              {"#", "layout", "GPUs", "batch", "step", throughput_unit(best), "MFU", "memory", "slower", ""}};
  const auto add_row = [&](const std::string& rank, const JobResult& row, const std::string& note) {
    const StepFacts& facts = row.training.value();
    table.rows.push_back({rank, short_layout(row), with_commas(row.gpus), with_commas(facts.samples),
                          human(row.step_time), human(throughput_of(row)), percent(mfu(facts, row.step_time)),
                          human(fullest_stage(facts).peak),
                          &row == &best ? "" : signed_percent(pace_of(row) / pace_of(best)), note});
  };
  bool shows_own = false;
  for (const JobResult& row : plan.rows) {
    const bool is_own = plan.own && same_layout(*plan.own, row);
    shows_own = shows_own || is_own;
    add_row(std::to_string(table.rows.size() + 1), row, is_own ? "the job's own" : "");
  }
  if (plan.own && !shows_own) {
    add_row("", *plan.own, fits_in_memory(*plan.own) ? "the job's own" : "the job's own: does not fit");
  }
  const auto is_plainest = [&](const JobResult& row) { return plan.plainest && same_layout(*plan.plainest, row); };
  if (plan.plainest && std::ranges::none_of(plan.rows, is_plainest) && !(plan.own && is_plainest(*plan.own))) {
    add_row("", *plan.plainest, "the plainest");
  }
  if (!moves_batch) {
    constexpr int batch_column = 3;
    table.header.erase(table.header.begin() + batch_column);
    for (std::vector<std::string>& row : table.rows) {
      row.erase(row.begin() + batch_column);
    }
  }
  return table;
}

/// The parts of the step on which the winner gains most and loses most, for the winner's batch.
std::string advantage_over(const JobResult& best, const JobResult& other) {
  const double scale =
      static_cast<double>(best.training.value().samples) / static_cast<double>(other.training.value().samples);
  std::map<std::string, Seconds> saved;
  for (const auto& [job, weight] : {std::pair{&other, scale}, {&best, -1.0}}) {
    for (const PartTime& part : job->breakdown.parts) {
      const bool is_math = part.part == Part::forward || part.part == Part::backward;
      const std::string label = part.part == Part::host ? "waiting for the host" : label_of(part.part);
      saved[is_math ? "forward and backward passes" : label] += weight * part.time;
    }
  }
  const auto [worst, most] =
      std::minmax_element(saved.begin(), saved.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  const Seconds noticeable = 1e-4 * best.step_time;
  if (most->second < noticeable) {
    return "the two spend their time alike";
  }
  std::string text = fmt::format("it saves {} of {}", human(most->second), most->first);
  if (Seconds() - worst->second > noticeable) {
    text += fmt::format(", and pays {} more of {}", human(Seconds() - worst->second), worst->first);
  }
  return text;
}

Facts plan_reasons(const Plan& plan) {
  const JobResult& best = plan.rows.front();
  Facts facts{"Why it wins"};
  if (plan.rows.size() > 1) {
    facts.lines.emplace_back("Against row 2", advantage_over(best, plan.rows[1]));
  }
  if (plan.own && !same_layout(*plan.own, best) && fits_in_memory(*plan.own)) {
    facts.lines.emplace_back("Against its own", advantage_over(best, *plan.own));
  }
  facts.lines.emplace_back("Bottleneck", best.bottleneck);
  std::vector<std::string> close;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    if (is_close_to_best(plan, plan.rows[row])) {
      close.push_back(std::to_string(row + 1));
    }
  }
  if (close.size() > 1) {
    facts.lines.emplace_back("Too close to call",
                             fmt::format("Rows {} differ by less than the ranking is sure of, about {}: time them.",
                                         join(close, ", "), percent(margin_between(best, best))));
  }
  if (plan.plainest) {
    facts.lines.emplace_back("Plainest as good", fmt::format("{}, at {}", layout_phrase(*plan.plainest),
                                                             signed_percent(pace_of(*plan.plainest) / pace_of(best))));
  }
  facts.lines.emplace_back("Searched",
                           fmt::format("{} to divide the GPUs; bounds left {} to check, and {} to simulate",
                                       counted(plan.counts.splits, "way"), counted(plan.counts.bounded, "layout"),
                                       with_commas(plan.counts.simulated)));
  return facts;
}

Json plan_json(const Plan& plan, const Origins& origins) {
  Json json{{"results", Json::array()}};
  for (const JobResult& row : plan.rows) {
    Json& record = json["results"].emplace_back(layout_json(row, origins));
    record["idle_gpus"] = plan.cluster_gpus - row.gpus;
    record["close_to_best"] = is_close_to_best(plan, row);
  }
  if (plan.plainest) {
    json["plainest"] = layout_json(*plan.plainest, origins);
  }
  json["own"] = plan.own ? layout_json(*plan.own, origins) : Json{{"error", plan.own_problem}};
  json["search"] = {
      {"splits", plan.counts.splits}, {"checked", plan.counts.bounded}, {"simulated", plan.counts.simulated}};
  return json;
}

}  // namespace

Report plan_report(const Scenario& scenario, const Plan& plan) {
  Report report{.title = fmt::format("Layouts for {} on {}", model_name(scenario), cluster_phrase(scenario.cluster)),
                .json = plan_json(plan, *scenario.origins)};
  if (plan.rows.empty()) {
    report.answer = near_miss_sentence(plan.near_miss);
    report.json["closest"] = near_miss_json(plan.near_miss);
    report.blocks.emplace_back(Paragraph{
        "Add nodes (`size` finds how many), or try another framework, a shorter sequence, training.loss_chunks, "
        "training.offload or training.lora."});
    return report;
  }
  const JobResult& best = plan.rows.front();
  const Facts reasons = plan_reasons(plan);
  report.answer = plan_answer(plan);
  report.blocks = {Facts{.lines = {{"Training", recipe_phrase(best)}}}, plan_table(plan), reasons,
                   training_listing(best, *scenario.origins)};
  for (const auto& [label, text] : reasons.lines) {
    report.json["reasons"].push_back(join({label, text}, ": "));
  }
  if (!plan.own) {
    add_cautions(report, {"The job's own layout cannot run: " + plan.own_problem + "."});
  }
  if (!scenario.origins->contains("training.global_batch")) {
    add_cautions(report, {fmt::format("The job gives no training.global_batch, so {} was assumed.",
                                      with_commas(plan.global_batch))});
  }
  add_cautions(report, best.training.value().cautions);
  return report;
}

}  // namespace fabricsim
