#include "report/search/campaign_json.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"
#include "report/simulate/job_json.hpp"
#include "report/simulate/job_phrases.hpp"
#include "scenario/assumptions.hpp"

namespace fabricsim {
namespace {

Json number_or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

std::vector<Assumption> assumed_operations(const Scenario& scenario) {
  Operations operations = scenario.operations;
  std::vector<Assumption> assumed;
  for (const Key& section : keys_of(operations)) {
    const auto more = assumed_defaults(section.slot->keys(), std::string(section.name), *scenario.origins);
    assumed.insert(assumed.end(), more.begin(), more.end());
  }
  std::erase_if(assumed, [&](const Assumption& one) {
    return (one.key == "prices.lifetime" && !operations.prices.node) ||
           (scenario.workload.serving && (one.key.starts_with("failures.") || one.key.starts_with("checkpoints."))) ||
           (one.key == "power.node_over_gpus" && operations.power.node) ||
           (one.key == "checkpoints.bandwidth_per_gpu" && operations.checkpoints.time);
  });
  return assumed;
}

}  // namespace

Json upkeep_json(const Upkeep& upkeep) {
  return {{"cost_usd_per_hour", number_or_null(upkeep.usd_per_hour)},
          {"purchase_usd", number_or_null(upkeep.purchase_usd)},
          {"peak_power_w", upkeep.peak_power.value()},
          {"switches", upkeep.inventory.switches()},
          {"cables", upkeep.inventory.cables()},
          {"network_cost_usd", upkeep.network.usd},
          {"network_power_w", upkeep.network.power.value()}};
}

Json campaign_json(const Campaign& campaign, const Origins& origins) {
  const Upkeep& upkeep = campaign.upkeep;
  const Goodput& goodput = campaign.goodput;
  Json json{{"nodes", upkeep.nodes},
            {"gpus", upkeep.gpus},
            {"training", training_json(campaign.job, origins)},
            {"goodput", goodput.useful}};
  if (const std::optional<RunCost>& run = campaign.run) {
    json["train_time_s"] = run->time.value();
    json["train_time_range_s"] = range_json(campaign.job, run->time.value());
    json["gpu_hours"] = run->gpu_hours;
    json["cost_usd"] = number_or_null(run->usd);
    json["cost_range_usd"] = run->usd ? range_json(campaign.job, *run->usd) : Json();
    json["energy_j"] = run->energy.value();
  }
  json.update(upkeep_json(upkeep));
  json.update(
      {{"idle_gpus", upkeep.gpus - campaign.job.gpus},
       {"time_between_failures_s", goodput.between_failures.value()},
       {"checkpoint_time_s", goodput.checkpoint_time.value()},
       {"checkpoint_interval_s", goodput.checkpoint_interval.value()},
       {"time_lost",
        {{"checkpoints", goodput.checkpointing}, {"redone", goodput.redone}, {"restarts", goodput.restarting}}}});
  const Json step = job_json(campaign.job);
  for (const auto& [key, value] : step.items()) {
    json.emplace(key, Json(value));
  }
  return json;
}

std::string dollars(double usd) {
  constexpr double million = 1e6;
  return "$" + (usd >= million ? human_count(usd) : human(usd));
}

std::string dollar_range(const JobResult& job, double usd) {
  const auto [low, high] = range_of(job, usd);
  return fmt::format("{} to {}", dollars(low), dollars(high));
}

void add_resizing_caution(Report& report, const Cluster& cluster) {
  if (!std::ranges::all_of(cluster.degraded, &DegradedPart::fails_gpus)) {
    add_cautions(report, {"The slow parts of cluster.degraded belong to one size of cluster, and were left out."});
  }
}

void add_assumed_operations(Report& report, const std::vector<const Scenario*>& scenarios) {
  Table table{"Assumed: set these keys for your own site"};
  Json assumed = Json::object();
  std::vector<std::string> cautions;
  for (const Scenario* scenario : scenarios) {
    for (const auto& [key, value] : assumed_operations(*scenario)) {
      if (!assumed.contains(key)) {
        assumed[key] = {{"value", value}, {"source", source_of_default(key)}};
        table.rows.push_back({join({key, value}, "="), std::string(source_of_default(key))});
      }
    }
    const Prices& prices = scenario->operations.prices;
    if (prices.node && !prices.kwh) {
      cautions.push_back(fmt::format("The cost leaves out prices.kwh, which {} does not give.", scenario->name));
    }
    const bool uses_list =
        !scenario->operations.power.network_switch || (prices.node && !(prices.network_switch && prices.cable));
    if (uses_list && !assumed.contains("prices.parts")) {
      assumed["prices.parts"] = {{"value", prices.parts.date}, {"source", prices.parts.source}};
      table.rows.push_back({"prices.parts, of " + prices.parts.date, prices.parts.source});
    }
  }
  if (!table.rows.empty()) {
    report.blocks.emplace_back(std::move(table));
  }
  report.json["assumed"] = std::move(assumed);
  add_cautions(report, cautions);
}

}  // namespace fabricsim
