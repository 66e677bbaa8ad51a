#include <map>

#include "scenario/bind.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "scenario/operations.hpp"

namespace fabricsim {

namespace {

constexpr double dearest = 1e12;

}  // namespace

Keys keys_of(PartCost& cost) {
  return {
      key("price", cost.usd, "Dollars for one.").between(0, dearest).required(),
      key("power", cost.power, "What one draws.").between(0, 1e9).required(),
  };
}

Keys keys_of(PartsAtSpeed& parts) {
  return {
      key("speed", parts.speed, "The line rate of a port, in one direction.")
          .between(slowest_link, fastest_link)
          .required(),
      key("switch_port", parts.switch_port, "A switch, for each of its ports.").required(),
      key("nic", parts.nic, "A NIC.").required(),
      key("copper", parts.copper, "A passive copper cable.").required(),
      key("transceiver", parts.transceiver, "An optical module. A fibre has one at each end.").required(),
  };
}

Keys keys_of(PartList& list) {
  return {
      key("date", list.date, "When the prices held."),
      key("source", list.source, "Where they come from."),
      key("speeds", list.speeds, "The parts at each speed. Other speeds are interpolated."),
  };
}

Keys keys_of(Prices& prices) {
  constexpr double cheapest = 1e-6;
  return {
      key("gpu_hour", prices.gpu_hour, "Rent, in dollars for each GPU and hour, with power and network included.")
          .between(cheapest, dearest)
          .by_default("none"),
      key("node", prices.node, "In place of rent: dollars to buy one node, with its GPUs and NICs.")
          .between(cheapest, dearest)
          .by_default("none"),
      key("switch", prices.network_switch, "Dollars to buy one switch of the network.")
          .between(0, dearest)
          .by_default("by its ports, from parts"),
      key("cable", prices.cable, "Dollars to buy one cable, with its transceivers.")
          .between(0, dearest)
          .by_default("by its kind, from parts"),
      key("nic", prices.nic, "Dollars of a node's price that go to each NIC.")
          .between(0, dearest)
          .by_default("from parts"),
      key("parts", prices.parts, "What the network's parts cost and draw at each speed.")
          .presets("topologies/parts")
          .starts_from("list-prices"),
      key("kwh", prices.kwh, "Dollars for each kWh that a bought cluster draws.")
          .between(0, dearest)
          .by_default("none"),
      key("lifetime", prices.lifetime, "A run pays for its share of this time, over which a purchase is written off.")
          .between(day.value(), 1e10)
          .notable(),
  };
}

Keys keys_of(Power& power) {
  return {
      key("node", power.node, "The rated power of one node.")
          .between(1, 1e9)
          .by_default("node_over_gpus x its GPUs' power limits"),
      key("node_over_gpus", power.node_over_gpus, "A node's rated power over the sum of its GPUs' limits.")
          .between(1, 100)
          .notable(),
      key("load", power.load, "The share of its rated power that a node draws in training.").between(0.01, 1).notable(),
      key("switch", power.network_switch, "The power of one switch of the network, with its cables.")
          .between(0, 1e9)
          .by_default("by its ports and cables, from prices.parts"),
      key("pue", power.pue, "The site's power over that of its computers, with cooling and losses.")
          .between(1, 10)
          .notable(),
  };
}

Keys keys_of(Failures& failures) {
  return {
      key("gpu_mtbf", failures.gpu_mtbf, "GPU time between interruptions, of any cause. Each one stops the whole job.")
          .between(hour.value(), 1e18)
          .notable(),
      key("restart", failures.restart, "From an interruption until training resumes at the last checkpoint.")
          .between(0, 1e7)
          .notable(),
  };
}

Keys keys_of(Checkpoints& checkpoints) {
  return {
      key("size", checkpoints.size, "What one checkpoint holds.")
          .between(1, 1e18)
          .by_default("14 bytes for each parameter"),
      key("bandwidth_per_gpu", checkpoints.bandwidth_per_gpu, "The storage's write rate, over the cluster's GPUs.")
          .between(1e3, 1e15)
          .notable(),
      key("time", checkpoints.time, "How long training pauses for a checkpoint.")
          .between(1e-3, 1e7)
          .by_default("its size over the storage's rate"),
      key("interval", checkpoints.interval, "Training time between checkpoints.")
          .between(1, 1e9)
          .by_default("the one that loses least"),
  };
}

Keys keys_of(Operations& operations) {
  return {
      key("prices", operations.prices, "Rent or purchase prices."),
      key("power", operations.power, "What the cluster draws."),
      key("failures", operations.failures, "How often a run is interrupted."),
      key("checkpoints", operations.checkpoints, "What saving the run's state costs."),
  };
}

std::string_view source_of_default(std::string_view dotted_key) {
  static const std::map<std::string_view, std::string_view> sources{
      {"prices.lifetime", "a usual write-off period for servers in 2024 (unconfirmed)"},
      {"power.node_over_gpus", "a DGX H100 is rated 10.2 kW for 8 x 700 W (Latif et al., 2024)"},
      {"power.load", "8 H100s drew 8.4 kW of a rated 10.2 kW (Latif et al., 2024)"},
      {"power.pue", "the industry's mean in 2023 (Uptime Institute)"},
      {"failures.gpu_mtbf", "Llama 3 405B: 419 in 54 days on 16,384 H100s (arXiv 2407.21783, 2024)"},
      {"failures.restart", "the middle of Meta's 5 to 20 minutes (arXiv 2410.21680, 2024)"},
      {"checkpoints.bandwidth_per_gpu", "Llama 3's storage: 2 TB/s for 16,384 GPUs (arXiv 2407.21783, 2024)"},
  };
  return sources.at(dotted_key);
}

}  // namespace fabricsim
