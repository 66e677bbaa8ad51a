#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "collective/algorithms/algorithms.hpp"
#include "collective/lone.hpp"
#include "engine/engine.hpp"
#include "support/random_clusters.hpp"

namespace fabricsim {
namespace {

/// A random cluster with a group and a collective that it can serve.
struct Draw {
  explicit Draw(unsigned seed)
      : random(seed), text(random_cluster(random)), cluster(cluster_from(text)), fabric(cluster), planner(fabric) {
    while (!draw()) {
    }
  }

  bool draw() {
    collective = random_collective(random);
    ranks = random_ranks(random, fabric, collective.operation == Operation::send ? 2 : fabric.rank_count());
    // Only routing shows that a failed part has left two nodes no plane in common.
    const auto plan = [&] {
      traffic = planner.traffic(ranks, collective);
      alone = planner.lone_time(ranks, traffic);
    };
    return input_error_of(plan).empty();
  }

  /// With the tuner's choices fixed.
  Collective chosen() const { return {collective.operation, collective.size, traffic.algorithm, traffic.protocol}; }

  std::mt19937 random;
  std::string text;
  Cluster cluster;
  Fabric fabric;
  TrafficPlanner planner;
  Collective collective;
  std::vector<Rank> ranks;
  Traffic traffic;
  Seconds alone;
};

template <class Check>
void for_each_draw(unsigned clusters, int draws, Check check) {
  for (unsigned seed = 0; seed < clusters; ++seed) {
    Draw draw(seed);
    for (int turn = 0; turn < draws; ++turn) {
      if (draw.draw()) {
        SCOPED_TRACE(fmt::format("{}: {} by {} on {} ranks", draw.text, name_of(draw.collective.operation),
                                 name_of(draw.traffic.algorithm), draw.ranks.size()));
        check(draw);
      }
    }
  }
}

TEST(Properties, NoGpuSendsOrReceivesFasterThanItsPorts) {
  for_each_draw(150, 12, [](Draw& draw) {
    // Every rank of these must take in at least the others' shares; of the rest, some rank moves the whole buffer.
    const auto count = static_cast<double>(draw.ranks.size());
    const double sent_once = draw.traffic.algorithm == Algorithm::high_throughput ? TokenRouting{}.experts : 1;
    const Bytes least = draw.collective.size * (count - 1) / count / sent_once;
    Bandwidth widest;
    for (const Gpu& gpu : draw.fabric.gpu_kinds()) {
      const Bandwidth nvlink = std::min(gpu.nvlink.total, draw.cluster.nvlink_cap.value_or(gpu.nvlink.total)) / 2;
      const Bandwidth host =
          std::max(gpu.c2c, draw.cluster.links.pcie.at(fmt::format("gen{}", gpu.pcie_generation)).bandwidth);
      widest = std::max(widest, nvlink + host);
    }
    EXPECT_TRUE(std::isfinite(draw.alone.value()));
    EXPECT_GE(draw.alone, least / widest);
  });
}

TEST(Properties, WhatEntersTheNetworkLeavesIt) {
  for_each_draw(150, 12, [](Draw& draw) {
    if (draw.traffic.algorithm == Algorithm::nvls || draw.traffic.algorithm == Algorithm::collnet) {
      return;  // their switches add and copy
    }
    std::map<LinkKind, std::array<double, 2>> sums;
    for (const auto& [link, bytes] : link_bytes(draw.planner, draw.ranks, draw.traffic)) {
      const LinkKind kind = draw.fabric.healthy_link(link).kind;
      const bool leaves = kind == LinkKind::nic ? draw.fabric.link_name(link).starts_with("node")
                                                : draw.fabric.nvlink_network().links().leads_out(link);
      // A route need not take as many links down as up where they have no such ways, or sites have unlike tiers.
      const bool is_tier = kind > LinkKind::nic && (kind < LinkKind::torus_link || kind == LinkKind::global_links);
      if (kind == LinkKind::nic || (is_tier && !draw.cluster.sites)) {
        sums[kind][leaves ? 0 : 1] += bytes;
      }
    }
    for (const auto& [kind, sum] : sums) {
      EXPECT_NEAR(sum[0], sum[1], 1e-8 * sum[0]) << name_of(kind);
    }
  });
}

TEST(Properties, ALinkThatCannotFillIsNeverTheFullest) {
  for_each_draw(150, 12, [](Draw& draw) {
    std::array<double, 2> strain{};
    for (const auto& [link, bytes] : link_bytes(draw.planner, draw.ranks, draw.traffic)) {
      double& most = strain[draw.fabric.can_fill(link) ? 1 : 0];
      most = std::max(most, bytes / draw.fabric.capacity(link).value());
    }
    EXPECT_LE(strain[0], strain[1] * (1 + 1e-9));
  });
}

TEST(Properties, TimeNeverFallsAsSizeGrows) {
  for_each_draw(60, 10, [](Draw& draw) {
    Collective collective = draw.chosen();
    Seconds last;
    for (const double size : {0.0, 1.0, 7.0, 1e3, 1e5, 1e6, 2e7, 1e8, 0x1p31, 0x1p32 + 1, 0x1p40}) {
      collective.size = Bytes(size);
      const Seconds time = draw.planner.lone_time(draw.ranks, draw.planner.traffic(draw.ranks, collective));
      EXPECT_GE(time, last * (1 - 1e-12)) << size;
      EXPECT_TRUE(std::isfinite(time.value()) && (time > Seconds{} || draw.ranks.size() == 1)) << size;
      last = time;
    }
  });
}

TEST(Properties, ASlowerLinkNeverShortensALoneCollective) {
  for_each_draw(60, 4, [](Draw& draw) {
    std::vector<Cluster> slower(3, draw.cluster);
    slower[0].nvlink_cap = draw.cluster.nvlink_cap.value_or(250 * gigabyte_per_second) / 2;
    slower[1].links.networks.at(draw.cluster.network.kind).efficiency /= 2;
    slower[2].links.pcie.at("gen4").efficiency /= 2;
    for (const Cluster& cluster : slower) {
      const Fabric fabric(cluster);
      TrafficPlanner planner(fabric);
      EXPECT_GE(planner.lone_time(draw.ranks, planner.traffic(draw.ranks, draw.chosen())), draw.alone * (1 - 1e-6))
          << &cluster - slower.data();
    }
  });
}

TEST(Properties, EveryAlgorithmServesEveryCountOfRanks) {
  for (const std::string node : {"dgx-h100", "gb200-nvl72", "dgx-1-p100", "pcie-a100-pairs"}) {
    const Fabric fabric = fabric_from("nodes: 18, network: {sharp: true}, node: " + node);
    TrafficPlanner planner(fabric);
    for (const AlgorithmModel& model : algorithm_models()) {
      const bool needs_nvswitch = name_of(model.algorithm).starts_with("nvls") || carries_tokens(model.algorithm);
      if ((needs_nvswitch && fabric.cluster().node->sharp == false) || model.algorithm == Algorithm::cross_site) {
        continue;
      }
      for (const int count : {1, 2, 3, 5, 6, 7, 12, 24, 72}) {
        const std::vector<Rank> ranks = first_ranks(count);
        const Seconds time =
            planner.lone_time(ranks, planner.traffic(ranks, {model.operations[0], mebibyte, model.algorithm}));
        EXPECT_TRUE(count == 1 ? time == Seconds{} : time > microsecond && time < 20 * millisecond)
            << node << " " << name_of(model.algorithm) << " " << count << ": " << time.value();
      }
    }
  }
}

TEST(Properties, FoldedEqualsExactAndALoneCollectiveTakesItsLoneTime) {
  std::set<Algorithm> algorithms;
  for (unsigned seed = 0; seed < 150; ++seed) {
    Draw draw(seed);
    TaskGraph graph;
    for (int task = 0; task < 4; ++task) {
      while (!draw.draw()) {
      }
      const TeamId team = graph.add_team({"group", draw.ranks, static_cast<int>(draw.ranks.size())});
      graph.add_task(graph.add_work({"work", team, Part::communication, draw.collective}));
      algorithms.insert(draw.traffic.algorithm);
      if (task == 0) {
        EXPECT_NEAR(run_graph(draw.fabric, graph).end.value(), draw.alone.value(), 1e-6 * draw.alone.value())
            << draw.text;
      }
    }
    const Timeline exact = run_graph(draw.fabric, graph, Folding::exact);
    const Timeline folded = run_graph(draw.fabric, graph);
    for (TaskId task = 0; task < graph.task_count(); ++task) {
      const double end = exact.spans_of(task).front().end.value();
      EXPECT_NEAR(folded.spans_of(task).front().end.value(), end, 1e-6 * end) << draw.text;
    }
  }
  EXPECT_EQ(algorithms.size(), algorithm_models().size());
}

}  // namespace
}  // namespace fabricsim
