#include "report/search/size_report.hpp"

#include <fmt/core.h>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "model/architecture.hpp"
#include "report/search/campaign_json.hpp"
#include "report/search/layout_json.hpp"
#include "report/simulate/job_phrases.hpp"

namespace fabricsim {
namespace {

std::string size_answer(const Sizing& sizing, const Campaign& choice) {
  const SizeGoal& goal = sizing.goal;
  const RunCost& run = choice.run.value();
  const std::string cluster =
      fmt::format("{} ({}): {} and {}", counted(choice.upkeep.nodes, "node"), counted(choice.upkeep.gpus, "GPU"),
                  time_with_range(choice.job, run.time),
                  run.usd ? fmt::format("{} ({})", dollars(*run.usd), dollar_range(choice.job, *run.usd))
                          : human_count(run.gpu_hours) + " GPU-hours");
  const std::string within = goal.budget_usd ? " within " + dollars(*goal.budget_usd) : "";
  if (goal.budget_usd && run.usd > goal.budget_usd) {
    return fmt::format("No cluster trains it{}. The cheapest, to within {:g}%, is {}.", within, 100 * cheapest_slack,
                       cluster);
  }
  if (!goal.deadline) {
    return fmt::format("The fastest cluster{} is {}.", within, cluster);
  }
  if (sizing.feasible) {
    return fmt::format("The smallest cluster that finishes in {}{} is {}.", human(*goal.deadline), within, cluster);
  }
  return fmt::format("No cluster of up to {} finishes in {}{}. The fastest possible is {}.",
                     counted(goal.most_gpus, "GPU"), human(*goal.deadline), within, cluster);
}

std::string cost_line(const Campaign& choice) {
  const RunCost& run = choice.run.value();
  const std::string hours = human_count(run.gpu_hours) + " GPU-hours";
  if (!run.usd) {
    return hours + "; for dollars, give prices.gpu_hour or prices.node";
  }
  if (const std::optional<double>& purchase = choice.upkeep.purchase_usd) {
    return fmt::format("{} for {}: the run's share of a purchase of {}, and its electricity", dollars(*run.usd), hours,
                       dollars(*purchase));
  }
  return fmt::format("{} for {}", dollars(*run.usd), hours);
}

Facts size_facts(const Campaign& choice) {
  const JobResult& job = choice.job;
  const Goodput& goodput = choice.goodput;
  const Inventory& parts = choice.upkeep.inventory;
  return {.lines = {
              {"Training", recipe_phrase(job)},
              {"Layout", layout_phrase(job)},
              {"Step", fmt::format("{}: {} {} at {}", time_with_range(job, job.step_time), human(throughput_of(job)),
                                   throughput_unit(job), mfu_phrase(job))},
              {"Goodput",
               fmt::format("{}; checkpoints take {}, work done again {} and restarts {}", percent(goodput.useful),
                           percent(goodput.checkpointing), percent(goodput.redone), percent(goodput.restarting))},
              {"Failures", fmt::format("one every {}; a checkpoint of {} every {}", human(goodput.between_failures),
                                       human(goodput.checkpoint_time), human(goodput.checkpoint_interval))},
              {"Cost", cost_line(choice)},
              {"Power", fmt::format("{} at the peak, with cooling; {} in all", human(choice.upkeep.peak_power),
                                    human(choice.run.value().energy))},
              {"Network", parts.cables() == 0 ? "none"
                                              : fmt::format("{} ({}) and {}", counted(parts.switches(), "switch"),
                                                            parts.switch_levels(), counted(parts.cables(), "cable"))}}};
}

Table frontier_table(const Sizing& sizing, const Campaign& choice) {
  Table table{"Time against cost", {"nodes", "GPUs", "layout", "MFU", "goodput", "time", "range", "GPU-hours"}};
  if (choice.run.value().usd) {
    table.header.emplace_back("cost");
  }
  for (const Campaign& point : sizing.frontier) {
    const RunCost& run = point.run.value();
    table.rows.push_back({with_commas(point.upkeep.nodes), with_commas(point.upkeep.gpus), short_layout(point.job),
                          percent(mfu(point.job.training.value(), point.job.step_time)), percent(point.goodput.useful),
                          human(run.time), range_phrase(point.job, run.time), human_count(run.gpu_hours)});
    if (run.usd) {
      table.rows.back().push_back(dollars(*run.usd));
    }
    table.rows.back().emplace_back(point.upkeep.nodes == choice.upkeep.nodes ? "<- the answer" : "");
  }
  return table;
}

std::string batch_limit_sentence(const Campaign& choice) {
  const StepFacts& facts = choice.job.training.value();
  return fmt::format(
      "The batch of {0} limits how many GPUs help. It feeds at most {0} data ranks, and this layout has {1}. Further "
      "GPUs leave each rank fewer micro-batches or a thinner slice of the model, and each does less. A larger "
      "training.global_batch lifts the limit, and {2} allows more sizes.",
      with_commas(facts.samples), with_commas(facts.training.parallel.data.value()), argument("batch-tolerance"));
}

}  // namespace

Report size_report(const Scenario& scenario, const Sizing& sizing) {
  const WrittenWorkload& workload = scenario.workload;
  const Node& node = scenario.cluster.node.value();
  Report report{.title = fmt::format("Training {} on {} {}, with nodes of {} {}", model_name(scenario),
                                     human_count(static_cast<double>(workload.training.tokens.value())),
                                     architecture_of(workload.model.value()).unit,
                                     scenario.cluster.gpus_per_node.value_or(node.gpus), node.gpu.name),
                .json = {{"feasible", sizing.feasible}}};
  if (!sizing.choice) {
    report.answer = fmt::format("No cluster of up to {} serves. {}", counted(sizing.goal.most_gpus, "GPU"),
                                near_miss_sentence(sizing.near_miss));
    report.json["closest"] = near_miss_json(sizing.near_miss);
    return report;
  }
  const Campaign& choice = *sizing.choice;
  report.answer = size_answer(sizing, choice);
  report.blocks = {size_facts(choice), frontier_table(sizing, choice), Paragraph{batch_limit_sentence(choice)},
                   training_listing(choice.job, *scenario.origins)};
  auto& paste = std::get<Listing>(report.blocks.back());
  paste.title += fmt::format(", with cluster.nodes: {}", choice.upkeep.nodes);
  report.json.update(campaign_json(choice, *scenario.origins));
  report.json["most_data_ranks"] = choice.job.training.value().samples;
  for (const Campaign& point : sizing.frontier) {
    report.json["results"].push_back(campaign_json(point, *scenario.origins));
  }
  add_assumed_operations(report, {&scenario});
  if (const Seconds slow = range_of(choice.job, choice.run.value().time).high;
      sizing.feasible && slow > sizing.goal.deadline.value_or(slow)) {
    add_cautions(report,
                 {fmt::format("The deadline lies inside the range. To meet it at the slow end too, size for about {}.",
                              human(sizing.goal.deadline.value() * (choice.run.value().time / slow)))});
  }
  if (!workload.training.global_batch) {
    add_cautions(report, {fmt::format("The job gives no training.global_batch, so {} was assumed: 4M tokens.",
                                      with_commas(sizing.global_batch))});
  }
  add_resizing_caution(report, scenario.cluster);
  add_cautions(report, choice.job.training.value().cautions);
  return report;
}

}  // namespace fabricsim
