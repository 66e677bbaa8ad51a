#include "study/cost/run_cost.hpp"

namespace fabricsim {
namespace {

void check_prices(const Prices& prices) {
  if (prices.gpu_hour && prices.node) {
    throw InputError("prices.node", "a cluster is either rented by prices.gpu_hour or bought; remove one");
  }
  for (const auto& [key, price] : {std::pair{"prices.switch", prices.network_switch},
                                   {"prices.cable", prices.cable},
                                   {"prices.kwh", prices.kwh}}) {
    if (price && !prices.node) {
      throw InputError(key, "counts only for a cluster that is bought; give prices.node, or remove it");
    }
  }
}

}  // namespace

Upkeep upkeep_of(const Cluster& cluster, const Inventory& inventory, const Operations& operations) {
  const Prices& prices = operations.prices;
  const Power& power = operations.power;
  check_prices(prices);
  Upkeep upkeep{.inventory = inventory, .network = network_bill(inventory, operations)};
  Watts rated;
  for (const NodeGroup& group : node_groups(cluster)) {
    upkeep.nodes += group.nodes;
    upkeep.gpus += Count{group.nodes} * cluster.gpus_per_node.value_or(group.node.gpus);
    rated += group.nodes * power.node.value_or(power.node_over_gpus * group.node.gpus * group.node.gpu.power);
  }
  // A node's price and rating include its NICs.
  PartCost network;
  for (const BillLine& line : upkeep.network.lines) {
    network = line.kind == PartKind::nic ? network : PartCost{network.usd + line.usd(), network.power + line.power()};
  }
  upkeep.peak_power = power.pue * (rated + network.power);
  upkeep.mean_power = power.pue * (power.load * rated + network.power);
  if (prices.gpu_hour) {
    upkeep.usd_per_hour = *prices.gpu_hour * static_cast<double>(upkeep.gpus);
  } else if (prices.node) {
    const double purchase = *prices.node * static_cast<double>(upkeep.nodes) + network.usd;
    upkeep.purchase_usd = purchase;
    upkeep.usd_per_hour =
        purchase * (hour / prices.lifetime) + prices.kwh.value_or(0) * (upkeep.mean_power / Watts(1e3));
  }
  return upkeep;
}

Upkeep costs_of(const Fabric& fabric, const Operations& operations) {
  Upkeep upkeep = upkeep_of(fabric.cluster(), inventory_of(fabric), without_unused_prices(operations));
  upkeep.network = network_bill(upkeep.inventory, operations);
  return upkeep;
}

Operations without_unused_prices(Operations operations) {
  if (Prices& prices = operations.prices; !prices.node) {
    prices.network_switch = prices.cable = std::nullopt;
  }
  return operations;
}

Campaign campaign_of(const Fabric& fabric, JobResult job, const Operations& operations) {
  Campaign campaign{.job = std::move(job), .upkeep = upkeep_of(fabric.cluster(), inventory_of(fabric), operations)};
  const StepFacts& facts = campaign.job.training.value();
  const Upkeep& upkeep = campaign.upkeep;
  campaign.goodput = goodput_of(operations.failures, operations.checkpoints, upkeep.gpus, facts.parameters);
  if (const std::optional<Seconds> steps = time_to_train(facts, campaign.job.step_time)) {
    const Seconds time = *steps / campaign.goodput.useful;
    RunCost run{time, static_cast<double>(upkeep.gpus) * (time / hour), upkeep.mean_power * time};
    if (upkeep.usd_per_hour) {
      run.usd = *upkeep.usd_per_hour * (time / hour);
    }
    campaign.run = run;
  }
  return campaign;
}

}  // namespace fabricsim
