#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "collective/traffic_planner.hpp"
#include "fabric/ranks.hpp"
#include "graph/timeline.hpp"
#include "support/random_clusters.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {

/// Small clusters of every kind, and programs on them that are symmetric enough to fold.
class RandomPrograms {
 public:
  explicit RandomPrograms(unsigned seed) : random_(seed) {}

  std::string cluster() {
    const std::vector<std::string> nodes{"dgx-h100",    "dgx-a100",        "dgx-1-v100",  "dgx-1-p100", "dgx-2",
                                         "pcie-a100-8", "pcie-a100-pairs", "gb200-nvl72", "gh200-quad", "aws-p4d",
                                         "mi300x-8",    "power8-p100",     "rtx-4090-4",  "dgx-b200"};
    const std::string hardware =
        draw(4) == 0 ? "groups: [{node: " + pick(nodes) + ", nodes: 2}, {node: " + pick(nodes) + ", nodes: 2}]"
                     : "node: " + pick(nodes) + ", nodes: " + pick({"1", "2", "4", "4", "6", "8"});
    const std::string inside = hardware + pick({"", "", ", gpus_per_node: 2", ", gpus_per_node: 3"}) +
                               pick({"", "", "", "", ", nvlink_domain: 16, nvlink_leaf: 8", ", nvlink_cap: 100 GB/s"}) +
                               pick({"", "", "", ", sites: {count: 2, bandwidth: 200 Gb/s, latency: 1 ms}"});
    return "cluster: {" + inside + ", network: {" + random_network(random_, inside) + "}, degraded: [" +
           pick({"", "", "", "{gpu: 1, speed: 0.7}", "{nic: 0, speed: 0.4}", "{nic: 1, speed: 0}",
                 "{leaf: 0, speed: 0.3}", "{spine: 0, speed: 0.3}", "{nvlink: 0, speed: 0.5}", "{node: 1, speed: 0.8}",
                 "{nic: 0-1, spread: 0.5}"}) +
           "]}" + pick({"", "", "\nplacement: scattered\nseed: " + std::to_string(draw(100)), "\nplacement: 1,0,3,2"});
  }

  /// Draws again where a cluster cannot be built.
  std::pair<std::string, Fabric> fabric() {
    for (;;) {
      std::string yaml;
      std::optional<Fabric> built;
      input_error_of([&] {
        yaml = cluster();
        Fabric drawn(scenario_from(yaml).cluster);
        placed_ranks(drawn);
        built.emplace(std::move(drawn));
      });
      if (built) {
        return {yaml, std::move(*built)};
      }
    }
  }

  TaskGraph graph(const Fabric& fabric) {
    TaskGraph graph;
    for (int team = 0; team < 4; ++team) {
      const TeamId id = graph.add_team(random_team(placed_ranks(fabric)));
      for (int work = 0; work < 3; ++work) {
        graph.add_work({"work", id, Part::compute, random_action(fabric, graph.teams()[id])});
      }
    }
    for (int task = 0; task < 24; ++task) {
      const std::vector<TaskId> after{draw(task + 1) - 1, draw(2) == 0 ? no_task : draw(task + 1) - 1};
      const WorkId work = draw(static_cast<int>(graph.works().size()));
      draw(8) == 0 ? graph.add_task_after_all(work, after) : graph.add_task(work, after);
    }
    return graph;
  }

 private:
  int draw(int count) { return static_cast<int>(random_() % count); }
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  int divisor_of(int number) {
    for (;;) {
      if (const int divisor = 1 + draw(number); number % divisor == 0) {
        return divisor;
      }
    }
  }

  /// All the ranks or a run of them, in groups that are consecutive or strided.
  Team random_team(const std::vector<Rank>& placed) {
    const auto ranks = static_cast<int>(placed.size());
    const int size = draw(2) == 0 ? ranks : divisor_of(ranks);
    const int first = draw(ranks / size) * size;
    const int stride = divisor_of(size);
    Team team{"team", {}, std::max(divisor_of(size), divisor_of(size))};
    for (int index = 0; index < size; ++index) {
      team.ranks.push_back(placed[first + index * stride % size + index * stride / size]);
    }
    return team;
  }

  std::variant<Compute, Collective, Delay> random_action(const Fabric& fabric, const Team& team) {
    const Seconds time = std::uniform_real_distribution<>(0.1, 3)(random_) * millisecond;
    if (draw(3) == 0) {
      Compute compute{.memory_bound = 0.3};
      for (std::size_t kind = 0; kind < fabric.gpu_kinds().size(); ++kind) {
        compute.by_gpu_kind.push_back(time * static_cast<double>(kind + 1));
      }
      return compute;
    }
    TrafficPlanner planner(fabric);
    for (int attempt = 0; attempt < 10; ++attempt) {
      const Collective collective{static_cast<Operation>(draw(static_cast<int>(names_of(Operation{}).size()))),
                                  Bytes(1 + draw(1 << (10 + 9 * draw(3)))),
                                  draw(3) == 0
                                      ? Algorithm::automatic
                                      : static_cast<Algorithm>(draw(static_cast<int>(names_of(Algorithm{}).size())))};
      const auto plan_every_group = [&] {
        for (int group = 0; group < team.group_count(); ++group) {
          planner.traffic(team.group(group), collective);
        }
      };
      if ((collective.operation != Operation::send || team.group_size == 2) &&
          input_error_of(plan_every_group).empty()) {
        return collective;
      }
    }
    return Delay{time};
  }

  std::mt19937 random_;
};

/// What a property has met of the topologies, placements and sites.
class KindsMet {
 public:
  void add(const Cluster& cluster) {
    if (cluster.nodes > 1) {
      topologies_.insert(cluster.network.topology);
      placements_.insert(cluster.placement.kind);
      sites_.insert(cluster.site_count());
    }
  }
  bool are_all() const {
    return topologies_.size() == names_of(NetworkTopology{}).size() && placements_.size() == 3 && sites_.size() > 1;
  }

 private:
  std::set<NetworkTopology> topologies_;
  std::set<JobPlacement::Kind> placements_;
  std::set<int> sites_;
};

/// The earliest and the latest end of each task.
inline std::vector<double> task_ends(const Timeline& timeline, const TaskGraph& graph) {
  std::vector<double> ends;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    const std::span<const Span> spans = timeline.spans_of(task);
    const auto [first, last] =
        std::minmax_element(spans.begin(), spans.end(), [](const Span& a, const Span& b) { return a.end < b.end; });
    ends.insert(ends.end(), {first->end.value(), last->end.value()});
  }
  return ends;
}

inline double worst_difference(const std::vector<double>& found, const std::vector<double>& expected) {
  double worst = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    worst = std::max(worst, std::abs(found.at(index) - expected[index]) / (expected[index] + 1e-12));
  }
  return worst;
}

}  // namespace fabricsim
