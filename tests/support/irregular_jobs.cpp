#include "support/irregular_jobs.hpp"

#include <fmt/core.h>

#include <set>
#include <vector>

#include "core/text.hpp"
#include "support/written_graphs.hpp"

namespace fabricsim {
namespace {

template <class T>
T one_of(std::mt19937& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

double speed_from(std::mt19937& random, double least) {
  return least + (1 - least) * static_cast<double>(random() % 1000) / 1000;
}

}  // namespace

std::string random_small_job(std::mt19937& random) {
  struct Layout {
    const char* training;
    int replica_gpus;
    bool has_experts = false;
  };
  const auto layout = one_of<Layout>(
      random, {{"parallel: {tensor: 4, pipeline: 2}", 8},
               {"parallel: {tensor: 2, pipeline: 2}, virtual_stages: 2", 4},
               {"parallel: {pipeline: 4}, framework: megatron-2022", 4},
               {"parallel: {tensor: 2, context: 2, pipeline: 2}, framework: nemo", 8},
               {"parallel: {tensor: 4}, framework: nemo, zero: 3", 4},
               {"parallel: {pipeline: 2}, framework: nemo, zero: 2", 2},
               {"framework: fsdp", 1},
               {"framework: fsdp, parallel: {shard: 8}", 1},
               {"parallel: {pipeline: 2, expert: 2}", 2, true},
               {"parallel: {pipeline: 2, expert: 2}, framework: deepseek, schedule: zero-bubble", 2, true}});
  const int nodes = one_of<int>(random, {6, 8, 10, 12, 14});
  const auto nic_speed = one_of<int>(random, {100, 400, 400});
  const auto network = one_of<std::string>(
      random,
      {"", "", "nodes_per_leaf: 4, oversubscription: 2", "topology: fat-tree, nodes_per_leaf: 3, oversubscription: 3",
       "topology: fat-tree, nodes_per_leaf: 4, routing: ecmp", "topology: rail-only, nodes_per_leaf: 4",
       "topology: dragonfly, nodes_per_leaf: 1, nodes_per_pod: 3, oversubscription: 2",
       "topology: dragonfly-plus, nodes_per_leaf: 2, nodes_per_pod: 4", "topology: single-switch", "topology: torus",
       "planes: 2, ports_per_nic: 2, nodes_per_leaf: 4, oversubscription: 2", written_tree({nodes, 8, 1, 2, 2, 4})});
  const bool has_sites = random() % 5 == 0 && network.find("graph") == std::string::npos;
  std::vector<std::string> backwards;
  for (int node = nodes - 1; node >= 0; --node) {
    backwards.push_back(std::to_string(node));
  }
  const auto placement = one_of<std::string>(random, {"packed", "packed", "scattered", join(backwards, ",")});
  return fmt::format(
      "cluster: {{node: {{base: dgx-h100, nic_speed: {} Gb/s}}, nodes: {}, gpus_per_node: 4, network: {{{}}}{}}}\n"
      "placement: {}\nseed: {}\n"
      "model: {{base: {}, layers: 4}}\n"
      "training: {{sequence: 4096, global_batch: {}, {}}}\n",
      nic_speed, nodes, network, has_sites ? ", sites: {count: 2, bandwidth: 1.6 Tb/s, latency: 1 ms}" : "", placement,
      random() % 100, layout.has_experts ? "mixtral-8x7b" : "llama-3-8b", 4 * (4 * nodes / layout.replica_gpus),
      layout.training);
}

std::string random_slow_parts(std::mt19937& random, int gpus) {
  const double least = one_of<double>(random, {0.9, 0.7, 0.2});
  const auto kinds = one_of<std::vector<std::string>>(random, {{"gpu"}, {"nic"}, {"gpu", "nic", "nvlink"}});
  std::set<int> chosen;
  std::vector<std::string> parts;
  for (auto left = 1 + random() % 8; left > 0; --left) {
    if (const auto index = static_cast<int>(random() % gpus); chosen.insert(index).second) {
      const std::string kind = one_of(random, kinds);
      parts.push_back(fmt::format("{{{}: {}, speed: {}}}", kind, index, speed_from(random, least)));
    }
  }
  return "[" + join(parts, ", ") + "]";
}

std::string slow_parts(std::mt19937& random, const std::string& kind, int count, int all) {
  std::set<int> chosen;
  std::vector<std::string> parts;
  while (std::ssize(parts) < count) {
    if (const auto index = static_cast<int>(random() % all); chosen.insert(index).second) {
      parts.push_back(fmt::format("{{{}: {}, speed: {}}}", kind, index, speed_from(random, 0.7)));
    }
  }
  return "[" + join(parts, ", ") + "]";
}

}  // namespace fabricsim
