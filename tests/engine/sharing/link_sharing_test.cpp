#include "engine/sharing/link_sharing.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <thread>

namespace fabricsim {
namespace {

std::vector<Flow> every_flow(const FlowNetwork& network) {
  std::vector<Flow> flows;
  flows.reserve(network.loads.size());
  for (LoadVectorId loads = 0; loads < std::ssize(network.loads); ++loads) {
    flows.push_back(flow_of(network, loads, std::nullopt));
  }
  return flows;
}

TEST(LinkSharing, AFlowHeldElsewhereLeavesTheRestToOthers) {
  // The second link gives 4 / (1 + 3) each, which leaves 10 - 2 x 1 of the first.
  const FlowNetwork network{{Bandwidth(10e9), Bandwidth(4e9)}, {{{0, 1}}, {{0, 2}, {1, 1}}, {{1, 3}}}};
  const std::vector<Bandwidth> rates = fair_rates(network, every_flow(network));
  EXPECT_NEAR(rates[0].value(), 8e9, 1);
  EXPECT_NEAR(rates[1].value(), 1e9, 1);
  EXPECT_NEAR(rates[2].value(), 1e9, 1);
}

TEST(LinkSharing, ALimitHoldsAFlowBelowItsShare) {
  const FlowNetwork network{{Bandwidth(10e9)}, {{{0, 1}}}};
  const std::vector<Bandwidth> rates =
      fair_rates(network, std::vector{flow_of(network, 0, Bandwidth(1e9)), flow_of(network, 0, std::nullopt)});
  EXPECT_NEAR(rates[0].value(), 1e9, 1);
  EXPECT_NEAR(rates[1].value(), 9e9, 1);
}

FlowNetwork random_network(std::mt19937& random, int links) {
  const auto spread = [&](double decades) {
    return std::pow(10, std::uniform_real_distribution<>(0, decades)(random));
  };
  FlowNetwork network;
  for (int link = 0; link < links; ++link) {
    network.capacities.emplace_back(1e9 * spread(2));
  }
  network.loads.resize(2 + random() % 8);
  for (std::vector<LinkLoad>& loads : network.loads) {
    for (LinkId link = 0; link < links; ++link) {
      if (random() % 3 == 0 || (loads.empty() && link == links - 1)) {
        loads.push_back({link, 0.01 * spread(3)});
      }
    }
  }
  return network;
}

/// The definition of max-min fairness: no link overflows, and each flow is the fastest on some full link.
void expect_max_min(const FlowNetwork& network) {
  const std::vector<Bandwidth> rates = fair_rates(network, every_flow(network));
  std::vector<double> fill(network.capacities.size());
  std::vector<Bandwidth> fastest(network.capacities.size());
  for (std::size_t flow = 0; flow < rates.size(); ++flow) {
    for (const LinkLoad& load : network.loads[flow]) {
      fill[load.link] += rates[flow] * load.weight / network.capacities[load.link];
      fastest[load.link] = std::max(fastest[load.link], rates[flow]);
    }
  }
  constexpr double slack = 1e-8;
  EXPECT_LT(*std::max_element(fill.begin(), fill.end()), 1 + slack);
  for (std::size_t flow = 0; flow < rates.size(); ++flow) {
    EXPECT_TRUE(std::any_of(network.loads[flow].begin(), network.loads[flow].end(), [&](const LinkLoad& load) {
      return fill[load.link] > 1 - slack && rates[flow] > fastest[load.link] * (1 - slack);
    }));
  }
}

TEST(LinkSharing, IsMaxMinFairForAnyRealWeightsFromAnyThread) {
  const auto trials = [](unsigned seed) {
    std::mt19937 random(seed);
    for (int trial = 0; trial < 150; ++trial) {
      // The large ones outgrow SimGrid's pool of links.
      expect_max_min(random_network(random, trial % 50 == 49 ? 10 * trial : 1 + trial % 6));
    }
  };
  std::thread other(trials, 1);
  trials(2);
  other.join();
}

}  // namespace
}  // namespace fabricsim
